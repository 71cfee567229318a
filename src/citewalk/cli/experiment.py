"""The `ner experiment` commands, one for each study."""

from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

import citewalk
from citewalk.cli.messages import ProgressDisplay, note
from citewalk.cli.options import Corpora, Db, Format, Labels, Output, Threads


class _Studies(TyperGroup):
    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in self.commands:
            raise citewalk.OptionError(f"there is no experiment {cmd_name!r}; choose from {', '.join(self.commands)}")
        return self.commands[cmd_name]


app = typer.Typer(
    cls=_Studies, no_args_is_help=True, subcommand_metavar="NAME ...", help="Compare taggers, and write a report."
)


@app.command("graph")
def graph_features(
    corpora: Corpora,
    out: Annotated[Path, typer.Option(metavar="DIR", readable=False, help="A folder for the report.")],
    label: Labels = None,
    features: Annotated[
        list[str] | None, typer.Option(metavar="rich|thesis", help="Only this set of features. Default: both.")
    ] = None,
    folds: Annotated[int, typer.Option(help="Into how many parts the papers are dealt.")] = 5,
    repeats: Annotated[int, typer.Option(help="How often they are dealt anew.")] = 2,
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


def show(study: "citewalk.Evaluation | citewalk.Experiment", heading: str, out: Path, form: Format) -> None:
    """A study's main table, its notes, and where its report is."""
    from citewalk.cli.output import in_percent, write_frames

    table = study.headline()
    if form is Format.TABLE:
        print(heading)
        table = in_percent(table)
    write_frames([table], form)
    for remark in study.notes:
        note(remark)
    note(f"The report is {out / 'report.html'}")
