"""`ner experiment graph`."""

from contextlib import closing
from typing import Annotated, Any

import typer

import citewalk
from citewalk.cli.messages import ProgressDisplay
from citewalk.cli.options import Corpora, Db, Format, Labels, Output, Threads
from citewalk.cli.study import Folds, Out, Repeats, show


def run(
    corpora: Corpora,
    out: Out,
    label: Labels = None,
    features: Annotated[
        list[str] | None, typer.Option(metavar="rich|thesis", help="Only this set of features. Default: both.")
    ] = None,
    folds: Folds = 5,
    repeats: Repeats = 2,
    size: Annotated[
        list[int] | None,
        typer.Option(metavar="PAPERS", help="A training size for the learning curves. Default: 10, 30 and 100."),
    ] = None,
    seed: Annotated[int, typer.Option(help="For the folds, the shuffled authors and the bootstrap.")] = 2009,
    threads: Threads = None,
    db: Db = None,
    form: Output = Format.TABLE,
) -> None:
    """Measure whether the genes that a paper's authors lead to help a tagger."""
    chosen: dict[str, Any] = {"features": [name.lower() for name in features or ()], "sizes": size}
    given = {name: value for name, value in chosen.items() if value}
    with closing(ProgressDisplay()) as progress, citewalk.open(db, progress=progress) as graph:
        documents = citewalk.read_corpus(corpora or (), label or (), progress)
        experiment = graph.graph_experiment(
            documents, out=out, folds=folds, repeats=repeats, seed=seed, threads=threads, **given
        )
    show(experiment, "\n".join([*experiment.answer, "", "With all training papers, in percent"]), out, form)
