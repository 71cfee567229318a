"""The `fetch` commands, the only ones that touch the network."""

import shlex
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

import citewalk
from citewalk.cli.messages import ProgressDisplay, note
from citewalk.cli.options import Db, Format, Output

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, subcommand_metavar="[COMMAND [ARGS]...]")

Cache = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Where downloads are kept. Default: CITEWALK_CACHE, or else your cache folder."),
]
Load = Annotated[bool, typer.Option("--load/--no-load", help="Load into the graph, or only download.")]
MaxAge = Annotated[
    float, typer.Option(metavar="DAYS", help="Ask again for records this old, to see revisions and retractions.")
]
AllowShrink = Annotated[
    bool, typer.Option("--allow-shrink", help="Accept a curated file that has lost over a tenth of its records.")
]
Urls = Annotated[
    list[str] | None,
    typer.Option(
        "--url",
        metavar="SERVICE=URL",
        help="Another address for sgd-features, sgd-literature, go, gaf, ncbi-gene, eutils, pmc, github-files or "
        "github-archives. Default: CITEWALK_URL_<SERVICE>.",
    ),
]
Mirror = Annotated[
    str | None, typer.Option(metavar="URL", help="Find every service at URL/HOST/PATH. Default: CITEWALK_MIRROR.")
]
_MAX_AGE = 30


@app.callback(invoke_without_command=True)
def organism(
    context: typer.Context,
    taxon: Annotated[
        int | None, typer.Option(metavar="N", help="With no command: this organism's genes and papers, from NCBI.")
    ] = None,
    db: Db = None,
    cache: Cache = None,
    load: Load = True,
    max_age: MaxAge = _MAX_AGE,
    allow_shrink: AllowShrink = False,
    url: Urls = None,
    mirror: Mirror = None,
    form: Output = Format.TABLE,
) -> None:
    """Download current data and load it. Run it again to update. NCBI_API_KEY makes PubMed faster."""
    if command := context.invoked_subcommand:
        if taxon is not None:
            raise citewalk.OptionError(f"--taxon takes no command; run it and `citewalk fetch {command}` in turn")
        if any((db, cache, not load, max_age != _MAX_AGE, allow_shrink, url, mirror, form is not Format.TABLE)):
            raise citewalk.OptionError(f"options come after the command, as in `citewalk fetch {command} --db PATH`")
    elif taxon is None:
        raise citewalk.OptionError("there is nothing to fetch; add yeast, author, pmids, pmc, corpora or --taxon N")
    else:
        _run(lambda fetcher: fetcher.taxon(taxon), db, cache, url, mirror, form, load, max_age, allow_shrink)


@app.command()
def yeast(
    db: Db = None,
    cache: Cache = None,
    load: Load = True,
    max_age: MaxAge = _MAX_AGE,
    allow_shrink: AllowShrink = False,
    url: Urls = None,
    mirror: Mirror = None,
    form: Output = Format.TABLE,
) -> None:
    """Today's yeast graph: SGD, GO, the GAF, and the curated papers."""
    _run(lambda fetcher: fetcher.yeast(), db, cache, url, mirror, form, load, max_age, allow_shrink)


@app.command()
def author(
    name: Annotated[list[str], typer.Argument(metavar="NAME_OR_ORCID", help="One author, such as Botstein D.")],
    affiliation: Annotated[str | None, typer.Option(metavar="WORDS", help="Only papers with this affiliation.")] = None,
    since: Annotated[int | None, typer.Option(metavar="YEAR", help="Only papers from this year on.")] = None,
    max_papers: Annotated[int, typer.Option(help="Stop if PubMed finds more than this.")] = 20_000,
    db: Db = None,
    cache: Cache = None,
    load: Load = True,
    max_age: MaxAge = _MAX_AGE,
    url: Urls = None,
    mirror: Mirror = None,
    form: Output = Format.TABLE,
) -> None:
    """An author's papers in PubMed, curated or not."""

    def fetch(fetcher: "citewalk.Fetcher") -> "citewalk.FetchReport":
        return fetcher.author(" ".join(name), affiliation=affiliation, since=since, max_papers=max_papers)

    _run(fetch, db, cache, url, mirror, form, load, max_age)


@app.command()
def pmids(
    file: Annotated[Path, typer.Argument(metavar="FILE", readable=False, help="A list or table of PMIDs.")],
    db: Db = None,
    cache: Cache = None,
    load: Load = True,
    max_age: MaxAge = _MAX_AGE,
    url: Urls = None,
    mirror: Mirror = None,
    form: Output = Format.TABLE,
) -> None:
    """The PubMed records of a list."""
    _run(lambda fetcher: fetcher.pmids(file), db, cache, url, mirror, form, load, max_age)


@app.command()
def pmc(
    ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="[ID_OR_FILE]...", help="PMC ids, PMIDs or lists of them. Default: the graph's papers."),
    ] = None,
    db: Db = None,
    cache: Cache = None,
    load: Load = True,
    max_age: MaxAge = _MAX_AGE,
    url: Urls = None,
    mirror: Mirror = None,
    form: Output = Format.TABLE,
) -> None:
    """Full text from PubMed Central. A bare number is a PMID."""
    _run(lambda fetcher: fetcher.pmc(ids or None), db, cache, url, mirror, form, load, max_age)


@app.command()
def corpora(
    names: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NAME]...",
            help="Default: bc2gm, jnlpba, genia-event, bionlp11-epi, bionlp13-pc and bionlp13-ge. Also craft and "
            "nlm-gene, and for people's names wikigold, wnut17, btc, sec-filings and uner-pud.",
        ),
    ] = None,
    db: Annotated[str | None, typer.Option(metavar="PATH_OR_URI", help="Unused: corpora change no graph.")] = None,
    load: Annotated[bool, typer.Option("--load/--no-load", hidden=True)] = False,
    cache: Cache = None,
    url: Urls = None,
    mirror: Mirror = None,
    form: Output = Format.TABLE,
) -> None:
    """Openly licensed labelled text, for a first tagger."""
    _run(lambda fetcher: fetcher.corpora(*names or ()), None, cache, url, mirror, form, load=False)


def _run(
    fetch: Callable[["citewalk.Fetcher"], "citewalk.FetchReport"],
    db: str | None,
    cache: Path | None,
    urls: list[str] | None,
    mirror: str | None,
    form: Format,
    load: bool,
    max_age: float = _MAX_AGE,
    allow_shrink: bool = False,
) -> None:
    from citewalk.cli.output import write_frames

    with closing(ProgressDisplay()) as progress, citewalk.open(db, progress=progress) as graph:
        fetcher = citewalk.Fetcher(
            graph,
            load=load,
            cache=cache,
            max_age=max_age,
            allow_shrink=allow_shrink,
            urls=_addresses(urls or []),
            mirror=mirror,
            progress=progress,
        )
        report = fetch(fetcher)
    for line in [*(report.load.notes if report.load else ()), *report.notes]:
        note(line)
    write_frames([(report.load or report).to_frame()], form)
    for purpose, arguments in report.next_steps:
        note(f"{purpose}:")
        note(f"  {shlex.join(['citewalk', *arguments, *(['--db', db] if db else [])])}")


def _addresses(entries: list[str]) -> dict[str, str]:
    if not all(entry.partition("=")[0].replace("-", "").isalpha() and "=" in entry for entry in entries):
        raise citewalk.OptionError("--url names no service; write it as in --url eutils=https://HOST/PATH")
    return {service.lower(): address for service, _, address in (entry.partition("=") for entry in entries)}
