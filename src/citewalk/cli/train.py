"""The `ner train` command."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

import citewalk
from citewalk.cli.messages import printable
from citewalk.cli.options import Corpora, Db, Labels, SourceLabels, Threads, named_files
from citewalk.cli.working import working
from citewalk.errors import abridged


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
    trust: Annotated[
        float | None, typer.Option(help="With hier and chelba, the share of the source's weights to start from.")
    ] = None,
    keep_leaves: Annotated[
        bool, typer.Option(help="With hier and hier-exact, transfer single features as well as their classes.")
    ] = True,
    min_leaves: Annotated[int, typer.Option(help="With hier, a class of this many features or fewer backs off.")] = 100,
    engine: Annotated[str, typer.Option(metavar="native|crfsuite", help="What finds the weights.")] = "native",
    dictionary: Annotated[
        list[str] | None, typer.Option(metavar="[NAME=]FILE", help="Add a list of words and phrases as a feature.")
    ] = None,
    unlabelled: Annotated[
        list[Path] | None,
        typer.Option(metavar="INPUT", readable=False, help="More text to cluster words on, or the papers' full text."),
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
    with working(db, use_graph or from_graph) as (progress, graph):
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
            trust=trust,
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
    if tagger.training["sources"]:
        print(*map(printable, _transfer_lines(tagger.training, is_chosen=not prior)), sep="\n")


def _transfer_lines(training: dict[str, Any], is_chosen: bool) -> Iterator[str]:
    scores = {_as_options(trial): 100 * trial["f1"] for trial in training["trials"]}
    options, alone = _as_options(training), scores.pop("", None)
    if not options:
        best = max(scores.values())
        yield f"Chose no transfer. Held-out F1 before rescoring: {alone:.1f}, and {best:.1f} at best with transfer."
        return
    if scores:
        yield f"Chose {options}. Held-out F1 before rescoring: {scores[options]:.1f}, and {alone:.1f} without transfer."
    elif is_chosen:
        yield f"Chose {options}, since there is too little text for cross-validation."
    for source in training["sources"]:
        labels = abridged([old if old == new else f"{old} as {new}" for old, new in source["labels"].items()])
        share = "" if source["share"] in (None, 1) else f", with a share of {source['share']:.0%}"
        yield f"From {source['name']}: {labels}{share}"
    if training["features"] != "rich":
        yield f"The features are the {training['features']} set."


def _as_options(recipe: dict[str, Any]) -> str:
    """Empty for no transfer."""
    trust = "" if recipe["trust"] == 1 else f" --trust {recipe['trust']:g}"
    return "" if recipe["prior"] == "gauss" else f"--prior {recipe['prior']}{trust} --variance {recipe['variance']:g}"
