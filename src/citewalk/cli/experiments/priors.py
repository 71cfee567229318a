"""`ner experiment priors`."""

import os
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

import citewalk
from citewalk.cli.messages import ProgressDisplay, printable
from citewalk.cli.options import Format, Labels, Output, SourceLabels, Threads, named_files
from citewalk.cli.study import Folds, Out, Repeats, show


def run(
    targets: Annotated[
        list[Path], typer.Argument(metavar="TARGET...", readable=False, help="The files of the corpus to score on.")
    ],
    source: Annotated[
        list[str], typer.Option(metavar="[NAME=]CORPUS", help="A labelled corpus of another domain. Repeat it.")
    ],
    out: Out,
    label: Labels = None,
    source_label: SourceLabels = None,
    genre: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME,NAME",
            help="Corpora that learn from each other under every prior. Default: the target from the first source.",
        ),
    ] = None,
    also_target: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A source that learns from all the others too.")
    ] = None,
    features: Annotated[str, typer.Option(metavar="rich|thesis", help="The set of features.")] = "thesis",
    percent: Annotated[
        list[int] | None,
        typer.Option(help="A share of the training papers for the learning curves. Default: 5 and 25."),
    ] = None,
    max_tokens: Annotated[int | None, typer.Option(help="Larger corpora are sampled. Default: 30,000.")] = None,
    folds: Folds = 2,
    repeats: Repeats = 2,
    seed: Annotated[int, typer.Option(help="For the samples, the folds and the bootstrap.")] = 2009,
    threads: Threads = None,
    form: Output = Format.TABLE,
) -> None:
    """Draw learning curves for each way of learning from other domains."""
    name = Path(os.path.commonpath([path.absolute() for path in targets])).resolve().stem or "target"
    chosen: dict[str, Any] = {"percents": percent or None, "max_tokens": max_tokens}
    with closing(ProgressDisplay()) as progress:
        experiment = citewalk.priors_experiment(
            citewalk.read_corpus(targets, label or (), progress),
            {own: citewalk.read_corpus(path, (), progress) for own, path in _named(source, name).items()},
            out=out,
            name=name,
            source_labels=source_label or (),
            genres=[[part.strip() for part in names.split(",")] for names in genre or ()],
            also_targets=also_target or (),
            features=features.lower(),
            folds=folds,
            repeats=repeats,
            seed=seed,
            threads=threads,
            progress=progress,
            **{option: value for option, value in chosen.items() if value is not None},
        )
    heading = f"Token F1 on {printable(name)}, in percent, by share of the training papers"
    show(experiment, "\n".join([*map(printable, experiment.answer), "", heading]), out, form)


def _named(entries: list[str], target: str) -> dict[str, Path]:
    """Many corpora are called `train`, so one whose name is taken goes by what was typed."""
    paths: dict[str, Path] = {}
    for entry in entries:
        [(name, path)] = named_files([entry]).items()
        paths[entry if name in (target, *paths) else name] = path
    return paths
