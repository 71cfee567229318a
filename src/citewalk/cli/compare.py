"""`ner compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import citewalk
from citewalk.cli.messages import note, printable
from citewalk.cli.options import Db, Format, Labels, Model, Output, Sections, Threads, Threshold
from citewalk.cli.working import working

if TYPE_CHECKING:
    import polars as pl


def compare(
    first: Model,
    second: Annotated[Path, typer.Argument(metavar="MODEL", readable=False, help="Another.")],
    inputs: Annotated[
        list[Path], typer.Argument(metavar="INPUT...", readable=False, help="Any text that `ner tag` reads.")
    ],
    sample: Annotated[int | None, typer.Option(metavar="N", help="List only so many places, at random.")] = None,
    judgments: Annotated[
        Path | None,
        typer.Option(metavar="FILE", readable=False, help="Score the saved list, with a, b or tie in its judgments."),
    ] = None,
    gold: Annotated[bool, typer.Option("--gold", help="Let the inputs' own labels judge.")] = False,
    label: Labels = None,
    section: Sections = None,
    threshold: Threshold = 0.3,
    threads: Threads = None,
    db: Db = None,
    form: Output = Format.TABLE,
) -> None:
    """List, blinded, the places where two taggers disagree, and test which one a judge of them prefers."""
    from citewalk.cli.output import write_frames

    if gold and judgments:
        raise citewalk.OptionError("there are two judges; give --judgments or --gold, and not both")
    one, other = citewalk.Tagger.load(first), citewalk.Tagger.load(second)
    with working(db, one.uses_graph or other.uses_graph) as (progress, graph):
        read = citewalk.read_corpus if gold else citewalk.read_documents
        comparison = citewalk.compare_taggers(
            one,
            other,
            read(inputs, progress=progress),
            graph,
            labels=label or (),
            sections=section or (),
            sample=sample,
            gold=gold,
            threshold=threshold,
            threads=threads,
            progress=progress,
        )
    if gold or judgments:
        scores = comparison.score(comparison.read_judgments(judgments) if judgments else comparison.gold_judgments())
        _show(scores, {"first": str(first), "second": str(second)}, comparison.total, form)
        return
    write_frames([comparison.table()], form)
    if comparison.total:
        save = "Save them with --format csv, and write" if form is Format.TABLE else "Write"
        note(
            f"Listed {len(comparison.places):,} of {comparison.total:,} places. {save} a, b or tie in the column "
            "judgment; then run this again with --judgments FILE."
        )
    else:
        note("The taggers agree everywhere.")


def _show(scores: "pl.DataFrame", models: dict[str, str], total: int, form: Format) -> None:
    import polars as pl

    from citewalk.cli.output import write_frames

    places, names = scores.to_dicts()
    if form is Format.TABLE:
        winner = models.get(names["preferred"])
        finding = f"{winner} is preferred" if winner else "Neither tagger is clearly preferred"
        print(printable(f"{finding}, by the sign test over names. Judged: {places['judged']:,} of {total:,} places."))
        print(printable("The first is {first}, and the second {second}.".format_map(models)), end="\n\n")
        scores = scores.with_columns(pl.col(pl.Float64).map_elements("{:.3g}".format, pl.String))
    else:
        scores = scores.with_columns(**{role: pl.lit(printable(name)) for role, name in models.items()})
    write_frames([scores], form)
