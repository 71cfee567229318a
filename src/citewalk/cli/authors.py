"""The `authors` command."""

import shutil
import sys
import textwrap
from collections.abc import Iterator
from typing import Annotated, Any

import typer

import citewalk
from citewalk.cli.messages import note, printable
from citewalk.cli.options import Db, Format, Output, opened

_TITLES = 3
_SHOWN = 20
_OTHERS = 8
_LABEL_WIDTH = 15
_NARROWEST = 40


def authors(
    name: Annotated[list[str], typer.Argument(metavar="NAME", help="A name, a surname, an ORCID or an author's id.")],
    papers: Annotated[
        bool, typer.Option("--papers", help="List their papers instead, as a table to edit into a corrections file.")
    ] = False,
    db: Db = None,
    form: Output = Format.TABLE,
) -> None:
    """Show who is behind a name, with their years, coauthors and recent titles."""
    import polars as pl

    from citewalk.cli.output import write_frames

    with opened(db) as graph:
        found, others = graph.authors(" ".join(name)), graph.similar_authors(" ".join(name))
    if papers or form is not Format.TABLE:
        rows = [row for profile in found for row in (_authorships(profile) if papers else [_summary(profile)])]
        write_frames([pl.DataFrame(rows, infer_schema_length=None)] if rows else [], form)
    else:
        _show(found)
    if others:
        listed = "; ".join(map(str, others[:_OTHERS]))
        more = f"; and {len(others) - _OTHERS:,} more, whom the surname alone shows" if len(others) > _OTHERS else ""
        note(f"others with this surname and initial, who may hold some of the papers: {listed}{more}")


def _show(found: list["citewalk.AuthorProfile"]) -> None:
    # A terminal gets a screenful or two, and a pipe gets everything.
    shown = found[:_SHOWN] if sys.stdout.isatty() else found
    print("\n\n".join("\n".join(_card(profile)) for profile in shown), flush=True)
    if len(found) > len(shown):
        note(f"{len(found) - len(shown):,} more have fewer papers; add a forename, or see all with --format tsv")


def _summary(profile: "citewalk.AuthorProfile") -> dict[str, Any]:
    return {
        "author_id": profile.id,
        "name": profile.name,
        "forenames": profile.forenames,
        "spellings": profile.spellings,
        "orcids": profile.orcids,
        "affiliation": profile.affiliation,
        "papers": len(profile.papers),
        "first_year": profile.first_year,
        "last_year": profile.last_year,
        "coauthors": profile.coauthors,
        "recent_titles": [paper.title for paper in profile.papers if paper.title][:_TITLES],
    }


def _authorships(profile: "citewalk.AuthorProfile") -> Iterator[dict[str, Any]]:
    for paper in profile.papers:
        yield {
            "action": None,
            "paper": paper.paper_id,
            "name": paper.name,
            "person": profile.anchored_id,
            "year": paper.year,
            "forenames": paper.forenames,
            "title": paper.title,
        }


def _card(profile: "citewalk.AuthorProfile") -> Iterator[str]:
    count = len(profile.papers)
    years = "-".join(str(year) for year in dict.fromkeys([profile.first_year, profile.last_year]) if year)
    recent = [f"{paper.year or 'undated'}  {paper.paper_id}  {paper.title or ''}" for paper in profile.papers[:_TITLES]]
    facts = {
        "forenames": ["; ".join(profile.forenames)],
        "spellings": ["; ".join(profile.spellings) if len(profile.spellings) > 1 else ""],
        "ORCID": ["; ".join(profile.orcids)],
        "affiliation": [profile.affiliation or ""],
        "papers": [f"{count:,}" + (f", {years}" if years else "")],
        "coauthors": ["; ".join(profile.coauthors)],
        "recent": recent,
    }
    width = max(shutil.get_terminal_size().columns, _NARROWEST) if sys.stdout.isatty() else sys.maxsize
    yield printable(f"{profile.name}  {profile.id}")
    for label, texts in facts.items():
        for place, text in enumerate(filter(None, texts)):
            start = ("" if place else f"  {label}").ljust(_LABEL_WIDTH)
            yield textwrap.fill(printable(text), width, initial_indent=start, subsequent_indent=" " * _LABEL_WIDTH)
