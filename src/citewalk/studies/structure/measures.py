"""The study's tables beyond scores: figures 4.2 to 4.4, table 5.2, and what a graph knows of the captions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from scipy import stats

from citewalk.graph.walks.chain import Floats
from citewalk.ner import scoring
from citewalk.ner.examples import mention_spans
from citewalk.ner.features.frequencies import Counts
from citewalk.ner.features.words import Words
from citewalk.ner.genes.expectations import TOP, Expectations
from citewalk.ner.genes.names import NO_GENE
from citewalk.ner.settings import THRESHOLD
from citewalk.ner.snippets import count_in, covered
from citewalk.ner.structure import ABSTRACT
from citewalk.studies import statistics
from citewalk.studies.graph_features.arms import Dictionaries
from citewalk.studies.structure.arms import ABLATED, BASE, FULL, LOWEST, Arms, at_least, part_of_excerpt
from citewalk.studies.tagging.papers import Papers, documents_of
from citewalk.text.document import Document
from citewalk.text.tokens import Tokens

NAMES, OTHERS = "names", "other words"
BIN = 0.25
_THRESHOLDS = (LOWEST, 0.05, 0.1, 0.15, 0.2, THRESHOLD, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)


def _share(parts: Floats, wholes: Floats, seed: int) -> dict[str, float | None]:
    """Of counts by paper, with the interval from drawing papers, and the number of papers that count."""
    means = statistics.Clusters(np.arange(len(parts)), seed).means(np.stack([parts, wholes]))
    drawn = means[:, means[1] > 0]
    papers = {"papers": int(np.count_nonzero(wholes))}
    if not drawn.size:
        return {**dict.fromkeys(("share", "low", "high")), **papers}
    low, high = statistics.interval(drawn[:1] / drawn[1:])[:, 0].tolist()
    return {"share": float(parts.sum() / wholes.sum()), "low": low, "high": high, **papers}


def spread(papers: Papers, labels: Sequence[str], seed: int) -> dict[str, pl.DataFrame]:
    """Of the abstracts' words: `histograms` of their log shares in the body and the captions, and their `absence`."""
    words = Words(Tokens.of(documents_of(papers, papers)))
    counts, is_name = Counts.of(words), covered(mention_spans(words.tokens, labels)[0], len(words.tokens))
    structure, statistic = counts.structure, counts.statistics()
    is_word = (structure.parts == ABSTRACT) & words.tokens_like(r"^\w")
    bars, absences = [], []
    for part in ("body", "caption"):
        logs = statistic[f"logShare.{part}|abstract"][counts.rows]
        for kind, is_kind in ((NAMES, is_name), (OTHERS, ~is_name)):
            chosen = is_word & is_kind & ~np.isnan(logs)
            bins, times = np.unique(np.floor(logs[chosen] / BIN) * BIN, return_counts=True)
            bars += [(part, kind, low, count) for low, count in zip(bins.tolist(), times.tolist(), strict=True)]
            absent, every = (structure.tally(mask).sum(axis=1) * 1.0 for mask in (chosen & np.isinf(logs), chosen))
            if chosen.any():
                absences.append({"part": part, "words": kind, "count": int(chosen.sum())} | _share(absent, every, seed))
    histograms = pl.DataFrame(bars, ["part", "words", "log_share", "count"], orient="row").with_columns(
        pl.col("log_share").replace(-np.inf, None), share=pl.col("count") / pl.col("count").sum().over("part", "words")
    )
    return {"histograms": histograms, "absence": pl.DataFrame(absences)}


def _of_part(part: str, excerpts: Sequence[Document]) -> list[Document]:
    return [piece for piece in excerpts if part_of_excerpt(piece) == part]


def curves(gold: list[Document], arms: Arms, names: Sequence[str], parts: Sequence[str]) -> pl.DataFrame:
    """Token scores at each threshold."""
    rows = []
    for part in parts:
        truth = _of_part(part, gold)
        for arm in names:
            found = _of_part(part, arms.found_by(arm))
            for threshold in _THRESHOLDS:
                total = scoring.counts(truth, at_least(threshold, found), "token").sum(axis=0)
                if total[1]:  # with nothing found there is no precision
                    rows.append((part, arm, threshold, *scoring.precision_recall_f1(total).tolist()))
    schema = {"slice": pl.String, "arm": pl.String} | dict.fromkeys(("threshold", "precision", "recall", "f1"), float)
    return pl.DataFrame(rows, schema, orient="row")


def judgments(gold: Sequence[Document], one: Sequence[Document], other: Sequence[Document]) -> Mapping[str, list[int]]:
    """By paper, for each span that only one tagger finds: 1 if the labels side with the first tagger, and else -1."""
    found: dict[str, list[int]] = defaultdict(list)
    for documents in zip(gold, one, other, strict=True):
        truth, ones, others = ({mention[:3] for mention in document.mentions} for document in documents)
        found[str(documents[0].paper)] += [1 if (span in ones) == (span in truth) else -1 for span in ones ^ others]
    return found


def preferences(gold: list[Document], arms: Arms, seed: int) -> pl.DataFrame:
    """Table 5.2, with the captions' labels as the judge. `t_test_p` is the thesis' test. Both are one-sided."""
    truth, rows = _of_part("caption", gold), []
    found = {arm: at_least(THRESHOLD, _of_part("caption", arms.found_by(arm))) for arm in (FULL, BASE, *ABLATED)}
    for other in (BASE, *ABLATED):
        by_paper = judgments(truth, found[FULL], found[other]).values()
        votes = [vote for own in by_paper for vote in own]
        wins, every = np.array([(own.count(1), len(own)) for own in by_paper], np.float64).T
        p = float(stats.ttest_1samp(votes, 0, alternative="greater").pvalue) if len(set(votes)) > 1 else None
        counts = {"arm": FULL, "other": other, "judgments": len(votes), "wins": votes.count(1), "t_test_p": p}
        sign_p = float(stats.binom.sf(votes.count(1) - 1, len(votes), 0.5))
        rows.append(counts | {"sign_test_p": sign_p} | _share(wins, every, seed))
    return pl.DataFrame(rows, schema_overrides=dict.fromkeys(("t_test_p", "share", "low", "high"), pl.Float64))


def graph_dictionaries(
    papers: Papers, gold: list[Document], labels: Sequence[str], expectations: Expectations
) -> tuple[Dictionaries, dict[str, int]]:
    """Each paper's expected genes, and counts of how far they reach."""
    firsts = [max(documents, key=lambda document: len(document.authors)) for documents in papers.values()]
    genes = expectations.top_genes(firsts)
    ranked = defaultdict(lambda: np.full(TOP, NO_GENE, np.int32), zip(papers, genes, strict=True))
    dictionaries = Dictionaries(expectations.names, ranked)
    tokens = Tokens.of(_of_part("caption", gold) or [Document("no caption", "")])
    is_covered = count_in(mention_spans(tokens, labels)[0], dictionaries.token_ranks(tokens) > 0)
    return dictionaries, {
        "papers_in_graph": sum(bool(expectations.lookup.matches("papers", paper)) for paper in papers),
        "papers_with_authors": sum(bool(document.authors) for document in firsts),
        "papers_with_genes": int((genes != NO_GENE).any(axis=1).sum()),
        "caption_mentions": len(is_covered),
        "covered": int(np.count_nonzero(is_covered)),
    }
