"""The `ner` commands that train, run and score a tagger."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

import citewalk
from citewalk.cli import compare, experiments, link
from citewalk.cli.messages import ProgressDisplay, note, printable
from citewalk.cli.options import Corpora, Db, Format, Labels, Output, SourceLabels, Threads, named_files
from citewalk.errors import abridged

app = typer.Typer(no_args_is_help=True, help="Find gene names, or any other names, in text, and link them to genes.")


class TaggedFormat(StrEnum):
    JSONL = "jsonl"
    PUBTATOR = "pubtator"
    BIOC = "bioc"
    CONLL = "conll"
    TSV = "tsv"
    HTML = "html"


Model = Annotated[Path, typer.Argument(metavar="MODEL", readable=False, help="A model from `ner train`.")]
Threshold = Annotated[float, typer.Option(help="The least confidence of a mention. Lower finds more.")]
BestPath = Annotated[
    bool, typer.Option("--viterbi", help="Take each sentence's likeliest tags, and ignore --threshold.")
]


@contextmanager
def _working(db: str | None, needs_graph: bool) -> Iterator[tuple[ProgressDisplay, "citewalk.Graph | None"]]:
    """A tagger without graph features never opens the database, nor waits for its libraries."""
    with closing(ProgressDisplay()) as progress:
        if needs_graph:
            with citewalk.open(db, progress=progress) as graph:
                yield progress, graph
        else:
            yield progress, None


@app.command()
def train(
    out: Annotated[Path, typer.Option(metavar="MODEL", readable=False, help="The model's file.")],
    corpora: Corpora = None,
    label: Labels = None,
    features: Annotated[
        str | None, typer.Option(metavar="rich|thesis", help="The set of features. Default: the source's, or rich.")
    ] = None,
    source: Annotated[
        list[Path] | None, typer.Option(metavar="MODEL_OR_CORPUS", readable=False, help="Another domain to learn from.")
    ] = None,
    source_label: SourceLabels = None,
    prior: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="How to use the sources: hier, chelba, gauss (not at all), or with corpora cat, daume or hier-exact. "
            "Default: cross-validation chooses.",
        ),
    ] = None,
    keep_leaves: Annotated[
        bool, typer.Option(help="With hier and hier-exact, transfer single features as well as their classes.")
    ] = True,
    min_leaves: Annotated[int, typer.Option(help="With hier, a class of this many weights or fewer backs off.")] = 100,
    engine: Annotated[str, typer.Option(metavar="native|crfsuite", help="What finds the weights.")] = "native",
    dictionary: Annotated[
        list[str] | None, typer.Option(metavar="[NAME=]FILE", help="Add a list of words and phrases as a feature.")
    ] = None,
    unlabelled: Annotated[
        list[Path] | None, typer.Option(metavar="INPUT", readable=False, help="More text to cluster words on.")
    ] = None,
    use_graph: Annotated[
        bool, typer.Option("--graph", help="Add the genes that each document's authors lead to as features.")
    ] = False,
    from_graph: Annotated[
        bool, typer.Option("--from-graph", help="Learn from the graph's abstracts and their curated genes.")
    ] = False,
    variance: Annotated[
        float | None, typer.Option(help="Of each weight's prior. Default: 0.5, or 2 for thesis.")
    ] = None,
    rescore: Annotated[bool, typer.Option(help="Also learn to judge whole spans. Slower, and more accurate.")] = True,
    freq: Annotated[
        bool, typer.Option("--freq", help="Add how often each word occurs in its paper's abstract, captions and body.")
    ] = False,
    snippets: Annotated[
        bool, typer.Option("--snippets", help="Also learn from sure cases in the sections without labels.")
    ] = False,
    section: Annotated[
        list[str] | None, typer.Option(metavar="abstract|caption|body", help="Learn only this section's labels.")
    ] = None,
    l1: Annotated[float, typer.Option("--l1", help="An L1 penalty, for a smaller model. Needs CRFsuite.")] = 0.0,
    tolerance: Annotated[float, typer.Option(help="Stop when ten iterations gain less than this share.")] = 1e-3,
    max_iterations: Annotated[int, typer.Option(help="Stop after this many, with a warning.")] = 2_000,
    threads: Threads = None,
    db: Db = None,
) -> None:
    """Train a tagger on labelled corpora."""
    if bool(corpora) == from_graph:
        raise citewalk.OptionError("give labelled corpora or --from-graph, and only one of these")
    chosen: dict[str, Any] = {} if features is None else {"features": features.lower()}
    dictionaries = {name: citewalk.read_dictionary(path) for name, path in named_files(dictionary).items()}
    with _working(db, use_graph or from_graph) as (progress, graph):
        if graph and from_graph:
            documents = citewalk.select_labels(graph.labelled_abstracts(), label or ())
        else:
            documents = citewalk.read_corpus(corpora or (), label or (), progress)
        tagger = citewalk.Tagger.train(
            documents,
            out=out,
            graph=graph if use_graph else None,
            unlabelled=citewalk.read_documents(unlabelled or (), progress),
            threads=threads,
            progress=progress,
            sources=source or (),
            source_labels=source_label or (),
            prior=prior and prior.lower(),
            keep_leaves=keep_leaves,
            min_leaves=min_leaves,
            engine=engine.lower(),
            dictionaries=dictionaries,
            variance=variance,
            rescore=rescore,
            freq=freq,
            snippets=snippets,
            sections=[name.lower() for name in section or ()],
            l1=l1,
            tolerance=tolerance,
            max_iterations=max_iterations,
            **chosen,
        )
    sizes = ", ".join(
        f"{tagger.training[noun + 's']:,} {noun}{'s' * (tagger.training[noun + 's'] != 1)}"
        for noun in ("document", "token", "mention")
    )
    end = "objective {objective:.2f} after {iterations:,} iterations".format_map(tagger.training)
    print(printable(f"Trained a tagger of {abridged(tagger.labels)} on {sizes} ({end}): {out}"))


@app.command()
def tag(
    model: Model,
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[INPUT]...", readable=False, help="Text, JSON Lines, PubMed XML, JATS or a corpus. - is stdin."
        ),
    ] = None,
    paper: Annotated[list[str] | None, typer.Option(metavar="PMID", help="Tag this paper of the graph.")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Tag every paper of the graph that has text.")] = False,
    threshold: Threshold = 0.3,
    viterbi: BestPath = False,
    threads: Threads = None,
    db: Db = None,
    form: Annotated[
        TaggedFormat, typer.Option("--format", case_sensitive=False, help="How to write the result.")
    ] = TaggedFormat.JSONL,
) -> None:
    """Find the names in texts, each with a confidence."""
    if not (inputs or paper or everything):
        raise citewalk.OptionError("there is nothing to tag; give files, - for standard input, --paper or --all")
    tagger = citewalk.Tagger.load(model)
    with _working(db, tagger.uses_graph or bool(paper) or everything) as (progress, graph):
        stored = graph.documents(None if everything else paper) if graph and (paper or everything) else ()
        documents = chain(stored, citewalk.read_documents(inputs or (), progress))
        tagged = tagger.tag(documents, graph, threshold=None if viterbi else threshold, threads=threads)
        first = next(tagged, None)
        if sys.stdout.isatty():
            progress.mute()
        citewalk.write_documents(chain([first] if first else [], tagged), form, sys.stdout)
        sys.stdout.flush()  # a full disk must fail here, where it is reported, and not at exit
    if first is None:
        note("the input holds no documents")


@app.command()
def score(
    model: Model,
    corpora: Corpora,
    label: Labels = None,
    threshold: Threshold = 0.3,
    viterbi: BestPath = False,
    threads: Threads = None,
    db: Db = None,
    form: Output = Format.TABLE,
) -> None:
    """Measure a tagger against labelled corpora: by token, exact span, overlap and BC2GM's rule."""
    from citewalk.cli.output import in_percent, write_frames

    tagger = citewalk.Tagger.load(model)
    with _working(db, tagger.uses_graph) as (progress, graph):
        documents = citewalk.read_corpus(corpora or (), label or (), progress)
        progress("Tagging", 0.0)
        table = tagger.score(documents, graph, threshold=None if viterbi else threshold, threads=threads)
    write_frames([in_percent(table) if form is Format.TABLE else table], form)


app.command()(compare.compare)
app.command()(link.link)
app.add_typer(experiments.app, name="experiment")
