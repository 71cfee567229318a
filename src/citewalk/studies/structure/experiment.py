"""The whole study of structural frequency features and snippets."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import partial

import polars as pl

from citewalk.errors import OptionError, abridged
from citewalk.graph.walks.threads import Workers
from citewalk.ner.corpora.papers import paper_named
from citewalk.ner.examples import check_mentions
from citewalk.ner.genes.expectations import Expectations
from citewalk.ner.labelled import LabelledParts
from citewalk.ner.structure import ABSTRACT, CAPTION, PARTS, Structure
from citewalk.studies.structure import findings, measures
from citewalk.studies.structure.arms import (
    ARMS,
    FULL_GRAPH,
    PAIRS,
    RICH_BASE,
    RICH_FULL,
    SCORED,
    Arms,
    part_of_excerpt,
    scored_excerpts,
)
from citewalk.studies.tagging import results, runner
from citewalk.studies.tagging.design import Design
from citewalk.studies.tagging.papers import Papers, by_paper, corpus_facts, documents_of
from citewalk.text.document import Document, Mention
from citewalk.text.tokens import Tokens

HELD_OUT = ", held out"
"""Ends the name of a slice that has only the papers named as held out."""


@dataclass(frozen=True, eq=False, repr=False)
class StructureExperiment(results.Experiment):
    def headline(self) -> pl.DataFrame:
        """Each arm's F1 on abstracts and on captions."""
        rows = self.tables["summary"].filter(pl.col("slice").is_in(SCORED))
        return rows.with_columns(measure=pl.format("f1_{}_{}", "scheme", "slice")).pivot(
            "measure", index="arm", values="f1"
        )


def experiment(
    documents: Iterable[Document],
    design: Design,
    held_out: Iterable[str],
    expectations: Expectations | None,
    workers: Workers,
) -> StructureExperiment:
    workers.progress("Finding the papers' sections", 0.0)
    whole, left_out = _full_texts(list(documents))
    parts, unlabelled = _scored_parts(whole)
    papers = {paper: whole[paper] for paper in parts}
    left_out["papers_left_out"] += len(whole) - len(papers)
    scored = {paper: scored_excerpts(own, parts[paper]) for paper, own in papers.items()}
    gold, notes = documents_of(scored, scored), []
    mentions = {part: sum(len(item.mentions) for item in gold if part_of_excerpt(item) == part) for part in SCORED}
    if not mentions["abstract"]:
        raise OptionError("no mention is labelled in an abstract, so there is nothing to learn; check --label")
    splits, corpus, apart = design.splits(list(papers)), corpus_facts(papers), _papers_named(held_out, papers)
    if not mentions["caption"]:
        notes.append("No caption is labelled, so only abstracts are scored.")
    if len(corpus["labels"]) > 1:
        notes.append(f"Scores pool the types {abridged(corpus['labels'])}; keep or merge the genes' with --label.")
    shown = [part for part in SCORED if mentions[part]]
    slices = {part: partial(_is_inside, part, papers) for part in shown}
    slices |= {part + HELD_OUT: partial(_is_inside, part, apart) for part in shown if apart}

    dictionaries, reach = None, None
    if expectations:
        workers.progress("Asking the graph about the authors", 0.0)
        dictionaries, reach = measures.graph_dictionaries(papers, gold, corpus["labels"], expectations)
    is_run = {FULL_GRAPH: bool(reach and reach["covered"])} | dict.fromkeys(
        (RICH_BASE, RICH_FULL), "rich" in design.features
    )
    arms, names = Arms(papers, parts, dictionaries), [arm for arm in ARMS if is_run.get(arm, True)]
    sizes = design.sizes_for(splits)
    outcome = runner.cross_validate(
        scored, {arm: partial(arms.run, arm) for arm in names}, splits, sizes, slices, workers, sections=PARTS
    )

    workers.progress("Comparing the taggers", 0.0)
    tables = results.tables(outcome, [pair for pair in PAIRS if set(pair) <= set(names)], design.seed)
    tables["comparisons"] = results.judged(tables["comparisons"])
    tables |= measures.spread(papers, corpus["labels"], design.seed)
    tables["curves"] = measures.curves(gold, arms, names, shown)
    if mentions["caption"]:
        tables["preferences"] = measures.preferences(gold, arms, design.seed)
    tables["findings"], tables["folds"] = findings.findings(tables), results.folds(splits)
    manifest = {
        **results.manifest("structure", design, sizes),
        "corpus": {**corpus, "scored_mentions": mentions, **left_out, "held_out": sorted(apart)},
        "arms": {arm: ARMS[arm] for arm in names},
        "graph": reach,
    }
    notes += unlabelled + outcome.notes
    return StructureExperiment(tables, manifest, notes, list(findings.answer(tables["comparisons"])))


def _full_texts(documents: list[Document]) -> tuple[Papers, dict[str, int]]:
    """The papers with an abstract and other text, and counts of what is left out."""
    check_mentions(documents)
    papers = {paper: [document._replace(paper=paper) for document in own] for paper, own in by_paper(documents).items()}
    kept = {paper: own for paper, own in papers.items() if Structure(Tokens.of(own)).has_full_text.all()}
    if not kept:
        raise OptionError(
            f"none of the {len(papers):,} papers has both an abstract and other text; "
            "give labelled full texts with their sections, such as CRAFT or BioNLP 2013 GE"
        )
    repeated = len(documents) - sum(map(len, papers.values()))
    return kept, {"papers_left_out": len(papers) - len(kept), "repeated_documents": repeated}


def _scored_parts(papers: Papers) -> tuple[dict[str, tuple[str, ...]], list[str]]:
    """Of each paper whose abstract is labelled, and notes on what is not."""
    documents = documents_of(papers, papers)
    labelled = LabelledParts.of(documents)
    flags = {str(document.paper): own for document, own in zip(documents, labelled.flags, strict=True)}
    parts = {paper: SCORED[: 2 if own[CAPTION] else 1] for paper, own in flags.items() if own[ABSTRACT]}
    return parts, labelled.notes()


def _papers_named(names: Iterable[str], papers: Papers) -> set[str]:
    given = [names] if isinstance(names, str) else list(map(str, names))
    found = {paper for name in given for paper in (name, paper_named(name, number_is_pmid=True)) if paper in papers}
    if given and not found:
        raise OptionError(
            f"none of the held-out papers ({abridged(given)}) is in the corpus; give ids such as {next(iter(papers))}"
        )
    return set(map(str, found))


def _is_inside(part: str, papers: Collection[str], excerpt: Document, mention: Mention) -> bool:
    return excerpt.paper in papers and part_of_excerpt(excerpt) == part
