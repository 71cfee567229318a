"""The whole study of settings."""

from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from citewalk.errors import OptionError, abridged
from citewalk.graph.walks.threads import Workers
from citewalk.ner.examples import check_mentions
from citewalk.ner.fingerprints import unshared
from citewalk.ner.labelled import LabelledParts
from citewalk.ner.structure import PARTS
from citewalk.studies.settings import bayes, findings, maxent, svm
from citewalk.studies.settings.arms import CELLS, SETTINGS, Domains, has_both_classes
from citewalk.studies.settings.claims import PAIRS, THESIS_F1
from citewalk.studies.settings.task import Labelled
from citewalk.studies.settings.tokens import with_one_label
from citewalk.studies.tagging import results, runner
from citewalk.studies.tagging.design import Design
from citewalk.studies.tagging.papers import Papers, by_paper, corpus_facts, documents_of
from citewalk.text.document import Document


class SettingsExperiment(results.Experiment):
    def headline(self) -> pl.DataFrame:
        """Token F1, laid out as table 2.4."""
        return self.tables["summary"].pivot("setting", index="method", values="f1").select("method", *SETTINGS)


def experiment(
    target: Iterable[Document], source: Iterable[Document], design: Design, workers: Workers
) -> SettingsExperiment:
    target, source = _checked(target, "target"), _checked(source, "source")
    workers.progress("Finding the features", 0.0)
    in_target, in_source = LabelledParts.of(target), LabelledParts.of(source)
    target, source = in_target.excerpts(target), in_source.excerpts(source)
    papers, own_source = by_paper(target), unshared(source, target)
    if not any(document.mentions for document in own_source):
        raise OptionError("all of the source's labelled documents are in the target too; give another --source")
    splits = design.splits(list(papers))
    sizes, merged = design.sizes_for(splits), {paper: with_one_label(papers[paper]) for paper in papers}
    domains = Domains(merged, own_source)
    corpora = {
        "target": _facts("target", papers, domains.target),
        "source": _facts("source", {"all": own_source}, domains.source),
    }
    corpora["target"]["documents_repeated"] = len(target) - len(documents_of(papers, papers))
    corpora["source"]["documents_shared"] = len(source) - len(own_source)
    del corpora["source"]["papers"]  # it is never dealt into folds
    slices = {results.ALL: runner.everything}
    outcome = runner.cross_validate(merged, domains.arms(), splits, sizes, slices, workers, sections=PARTS)
    tables = _tables(outcome, design.seed)
    manifest = {**results.manifest("settings", design, sizes), **corpora, "learners": _learners()}
    del manifest["tagger"]  # no CRF is trained
    answer = list(findings.answer(tables["summary"], tables["findings"]))
    notes = [*in_target.notes("target"), *in_source.notes("source"), *_notes(corpora), *outcome.notes]
    return SettingsExperiment(tables, manifest, notes, answer)


def _checked(given: Iterable[Document], role: str) -> list[Document]:
    documents = list(given)
    if not all(isinstance(item, Document) for item in documents):
        raise OptionError(f"the {role} is not a list of Documents; read it with read_corpus")
    check_mentions(documents)
    if not any(document.mentions for document in documents):
        raise OptionError(f"no document of the {role} has a mention; give a labelled corpus")
    return documents


def _facts(role: str, papers: Papers, rows: Labelled) -> dict[str, Any]:
    if not has_both_classes(rows):
        raise OptionError(f"the {role} needs both names and other words; give labelled sentences, and not a list")
    return {**corpus_facts(papers), "tokens": len(rows.is_name), "share_in_names": rows.share}


def _tables(outcome: runner.Outcome, seed: int) -> dict[str, pl.DataFrame]:
    tables = results.tables(outcome, [(str(one), str(other)) for one, other in PAIRS], seed)
    tables["comparisons"] = results.judged(tables["comparisons"])
    # The learners label single tokens, so whole spans say nothing of them.
    tables = {
        name: table.filter(scheme="token").drop("training_papers", "slice", "scheme") for name, table in tables.items()
    }
    rows = [(str(cell), *cell, THESIS_F1.get(cell)) for cell in CELLS]
    cells = pl.DataFrame(rows, ["arm", "method", "setting", "thesis_f1"], orient="row")
    tables["summary"] = cells.join(tables["summary"], "arm", maintain_order="left").select(
        pl.exclude("thesis_f1"), "thesis_f1"
    )
    return {**tables, "findings": findings.findings(tables, seed), "folds": results.folds(outcome.splits)}


def _learners() -> dict[str, Any]:
    return {
        "naive_bayes": {"smoothing": bayes.SMOOTHING, "tolerance": bayes.TOLERANCE, "most_rounds": bayes.MOST_ROUNDS},
        "maxent": {"variance": maxent.VARIANCE, "most_rounds": maxent.MOST_ROUNDS},
        "svm": {"cost": svm.COST, "test_weights": svm.TEST_WEIGHTS},
    }


def _notes(corpora: dict[str, dict[str, Any]]) -> Iterator[str]:
    if shared := corpora["source"]["documents_shared"]:
        yield f"Source documents left out for sharing their text or paper with the target: {shared:,}."
    for role, option in (("target", "--label"), ("source", "--source-label")):
        if len(labels := corpora[role]["labels"]) > 1:
            yield f"The {role}'s types {abridged(labels)} all count as names; choose among them with {option}."
