"""The `ner` commands that run and score a tagger."""

import sys
from enum import StrEnum
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

import citewalk
from citewalk.cli import compare, experiments, link
from citewalk.cli.messages import note
from citewalk.cli.options import Corpora, Db, Format, Labels, Model, Output, Sections, Threads, Threshold
from citewalk.cli.train import train
from citewalk.cli.working import working

app = typer.Typer(no_args_is_help=True, help="Find gene names, or any other names, in text, and link them to genes.")


class TaggedFormat(StrEnum):
    JSONL = "jsonl"
    PUBTATOR = "pubtator"
    BIOC = "bioc"
    CONLL = "conll"
    TSV = "tsv"
    HTML = "html"


BestPath = Annotated[
    bool, typer.Option("--viterbi", help="Take each sentence's likeliest tags, and ignore --threshold.")
]


app.command()(train)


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
    with working(db, tagger.uses_graph or bool(paper) or everything) as (progress, graph):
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
    section: Sections = None,
    threshold: Threshold = 0.3,
    viterbi: BestPath = False,
    threads: Threads = None,
    db: Db = None,
    form: Output = Format.TABLE,
) -> None:
    """Measure a tagger against labelled corpora: by token, exact span, overlap and BC2GM's rule."""
    from citewalk.cli.output import in_percent, write_frames

    tagger = citewalk.Tagger.load(model)
    with working(db, tagger.uses_graph) as (progress, graph):
        documents = citewalk.read_corpus(corpora or (), label or (), progress)
        progress("Tagging", 0.0)
        table = tagger.score(
            documents, graph, sections=section or (), threshold=None if viterbi else threshold, threads=threads
        )
    write_frames([in_percent(table) if form is Format.TABLE else table], form)


app.command()(compare.compare)
app.command()(link.link)
app.add_typer(experiments.app, name="experiment")
