"""What the commands that run a study share."""

from pathlib import Path
from typing import Annotated

import typer

import citewalk
from citewalk.cli.messages import note
from citewalk.cli.options import Format

Out = Annotated[Path, typer.Option(metavar="DIR", readable=False, help="A folder for the report.")]
Folds = Annotated[int, typer.Option(help="Into how many parts the papers are dealt.")]
Repeats = Annotated[int, typer.Option(help="How often they are dealt anew.")]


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
