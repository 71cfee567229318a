"""`ner experiment settings`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

import citewalk
from citewalk.cli.messages import ProgressDisplay
from citewalk.cli.options import Format, Labels, Output, SourceLabels, Threads
from citewalk.cli.study import Folds, Out, Repeats, show


def run(
    targets: Annotated[
        list[Path], typer.Argument(metavar="TARGET...", readable=False, help="The labelled corpus to score on.")
    ],
    source: Annotated[
        list[Path], typer.Option(metavar="CORPUS", readable=False, help="A labelled corpus of another domain.")
    ],
    out: Out,
    label: Labels = None,
    source_label: SourceLabels = None,
    folds: Folds = 5,
    repeats: Repeats = 1,
    seed: Annotated[int, typer.Option(help="For the folds and the bootstrap.")] = 2009,
    threads: Threads = None,
    form: Output = Format.TABLE,
) -> None:
    """Compare naive Bayes, MaxEnt and SVMs with labels from the target, the source or both."""
    with closing(ProgressDisplay()) as progress:
        experiment = citewalk.settings_experiment(
            citewalk.read_corpus(targets, label or (), progress),
            citewalk.read_corpus(source, source_label or (), progress),
            out=out,
            folds=folds,
            repeats=repeats,
            seed=seed,
            threads=threads,
            progress=progress,
        )
    show(experiment, "\n".join([*experiment.answer, "", "Token F1, in percent"]), out, form)
