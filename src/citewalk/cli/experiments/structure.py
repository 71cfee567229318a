"""`ner experiment structure`."""

from contextlib import closing, nullcontext
from pathlib import Path
from typing import Annotated

import typer

import citewalk
from citewalk.cli.messages import ProgressDisplay
from citewalk.cli.options import Corpora, Db, Format, Labels, Output, Threads
from citewalk.cli.study import Folds, Out, Repeats, show


def run(
    corpora: Corpora,
    out: Out,
    label: Labels = None,
    rich: Annotated[bool, typer.Option(help="Also try the rich features, which are slower.")] = True,
    use_graph: Annotated[
        bool, typer.Option("--graph", help="Also try the genes that each paper's authors lead to.")
    ] = False,
    held_out: Annotated[
        Path | None, typer.Option(metavar="FILE", readable=False, help="Papers to score apart too, one id a line.")
    ] = None,
    folds: Folds = 5,
    repeats: Repeats = 1,
    seed: Annotated[int, typer.Option(help="For the folds and the bootstrap.")] = 2009,
    threads: Threads = None,
    db: Db = None,
    form: Output = Format.TABLE,
) -> None:
    """Measure whether a paper's unlabelled captions and body help a tagger that learns from abstracts."""
    with (
        closing(ProgressDisplay()) as progress,
        citewalk.open(db, progress=progress) if use_graph else nullcontext() as graph,
    ):
        experiment = citewalk.structure_experiment(
            citewalk.read_corpus(corpora or (), label or (), progress),
            out=out,
            rich=rich,
            graph=graph,
            held_out=citewalk.read_list(held_out) if held_out else (),
            folds=folds,
            repeats=repeats,
            seed=seed,
            threads=threads,
            progress=progress,
        )
    show(experiment, "\n".join([*experiment.answer, "", "F1 in percent"]), out, form)
