"""The whole study of graph features."""

import re
from collections.abc import Iterable, Mapping
from functools import partial

import polars as pl

from citewalk.errors import OptionError, StoreError, abridged
from citewalk.graph.lookup import Lookup
from citewalk.graph.snapshot import UNDATED
from citewalk.graph.walks.threads import Workers
from citewalk.progress import Progress
from citewalk.studies.graph_features import arms, findings
from citewalk.studies.graph_features.arms import ARMS, CONTROLS, LEXICAL, SUPERVISED, TRANSDUCTIVE, WHOLE
from citewalk.studies.graph_features.coverage import coverage
from citewalk.studies.study import graph_facts
from citewalk.studies.tagging import results, runner
from citewalk.studies.tagging.design import Design, ExperimentOptions, Split
from citewalk.studies.tagging.papers import Papers, by_paper, corpus_facts
from citewalk.studies.tagging.results import Experiment
from citewalk.text.document import Document

NO_SYMBOL = "no-symbol"
_SYMBOL = re.compile(r"[^\W\d_]{2}\d")  # as in CDC28, Ste12p and YBR160W
SLICES: runner.Slices = {
    results.ALL: runner.everything,
    NO_SYMBOL: lambda document, mention: not _SYMBOL.search(document.text_of(mention)),
}
PAIRS = [
    *((arm, LEXICAL) for arm in ARMS if arm != LEXICAL),
    *((WHOLE, control) for control in CONTROLS),
    (TRANSDUCTIVE, SUPERVISED),
]


def experiment(
    documents: Iterable[Document], lookup: Lookup, options: ExperimentOptions, db: str, progress: Progress
) -> Experiment:
    design, workers = Design.of(options), Workers(options.get("threads"), progress)
    papers, left_out = _papers_in_graph(list(documents), lookup)
    splits, corpus = design.splits(list(papers)), corpus_facts(papers)
    sizes, dictionaries = design.sizes_for(splits), arms.dictionaries(papers, lookup, splits, design.seed, workers)
    parts, notes = [], []
    if len(corpus["labels"]) > 1:
        notes.append(f"Scores pool the types {abridged(corpus['labels'])}; keep or merge the genes' with --label.")
    for features in design.features:
        taggers = {arm: partial(_run_arm, dictionaries, arm, features) for arm in ARMS}
        stage = f"Training with the {features} features"
        outcome = runner.cross_validate(papers, taggers, splits, sizes, SLICES, workers, stage)
        own = results.tables(outcome, PAIRS, design.seed)
        parts.append({name: table.select(pl.lit(features).alias("features"), pl.all()) for name, table in own.items()})
        notes += outcome.notes
    tables = {name: pl.concat(part[name] for part in parts) for name in parts[0]}
    tables["comparisons"] = results.judged(tables["comparisons"])
    tables["coverage"] = coverage(papers, dictionaries, SLICES, design.repeats)
    tables["findings"] = findings.findings(tables["comparisons"])
    tables["folds"] = results.folds(splits)
    manifest = {
        **results.manifest("graph", design, sizes),
        "corpus": {**corpus, "documents_left_out": left_out},
        "inputs": graph_facts(lookup.snapshot.before(UNDATED), db),
    }
    return Experiment(tables, manifest, list(dict.fromkeys(notes)), list(findings.answer(tables["comparisons"])))


def _run_arm(
    dictionaries: Mapping[Split, Mapping[str, arms.Dictionaries]],
    arm: str,
    features: str,
    split: Split,
    training: list[Document],
    test: list[Document],
) -> Iterable[Document]:
    return runner.train_and_tag(training, test, dictionaries[split].get(arm), features=features)


def _papers_in_graph(documents: list[Document], lookup: Lookup) -> tuple[Papers, dict[str, int]]:
    """By the graph's ids, so that a PMID and a DOI of one paper share a fold. Also counts the documents left out."""
    if not len(lookup.snapshot.relations["mentions"].indices):
        raise StoreError("the graph links no paper to a gene; ingest curated links such as gene_literature.tab")
    nodes = lookup.snapshot.nodes["papers"]
    known = [(item, row) for item in documents for row in lookup.matches("papers", item.paper or "")[:1]]
    # Without a year, nothing later could be hidden.
    dated = [item._replace(paper=nodes["id"][row]) for item, row in known if nodes["year"][row] is not None]
    if not any(document.mentions for document in dated):
        raise OptionError(
            f"none of the {len(documents):,} documents is labelled and from a dated paper of the graph; "
            "give corpora with PMIDs, and ingest those papers' records"
        )
    papers = by_paper(dated)
    return papers, {
        "not_in_graph": len(documents) - len(known),
        "undated": len(known) - len(dated),
        "repeated": len(dated) - sum(map(len, papers.values())),
    }
