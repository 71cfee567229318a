import random

import numpy as np
import pytest
from seqeval.metrics import classification_report
from seqeval.scheme import IOB2
from sklearn.metrics import precision_recall_fscore_support

from citewalk.errors import OptionError
from citewalk.ner.scoring import SCHEMES, counts, precision_recall_f1, score
from citewalk.text.document import Document, Mention

LABELS = ["DNA", "Gene"]
WORDS = 12
TEXT = " ".join(["ab"] * WORDS)
SEEDS = range(8)


def tagged(rng):
    """A document whose mentions lie on words and do not overlap, and its IOB2 tags."""
    tags, mentions = [], []
    while len(tags) < WORDS:
        length, label = min(rng.randint(1, 2), WORDS - len(tags)), rng.choice([*LABELS, None])
        if label:
            mentions.append(Mention(3 * len(tags), 3 * (len(tags) + length) - 1, label))
        tags += [f"B-{label}"] + [f"I-{label}"] * (length - 1) if label else ["O"] * length
    return Document("d", TEXT, mentions=mentions), tags


def scattered(rng):
    """Mentions that may nest, cross, touch and repeat."""
    starts = [rng.randrange(8) for _ in range(rng.randrange(6))]
    return [Mention(start, start + rng.randint(1, 3), rng.choice(LABELS)) for start in starts]


def scattered_pairs(seed):
    rng = random.Random(seed)
    gold = [Document("d", "x" * 10, (), scattered(rng), scattered(rng)) for _ in range(150)]
    return gold, [Document("d", "x" * 10, (), scattered(rng)) for _ in gold]


def overlap(one, other):
    return one.label == other.label and bool(set(range(one.start, one.end)) & set(range(other.start, other.end)))


def rows_of(table, scheme):
    return {row[1]: row[2:] for row in table.rows() if row[0] == scheme}


@pytest.mark.parametrize("seed", SEEDS)
def test_exact_agrees_with_seqeval_and_token_with_scikit_learn(seed):
    rng = random.Random(seed)
    (gold, gold_tags), (found, found_tags) = (zip(*[tagged(rng) for _ in range(30)], strict=True) for _ in range(2))
    table = score(gold, found)

    report = classification_report(list(gold_tags), list(found_tags), mode="strict", scheme=IOB2, output_dict=True)
    for label, row in rows_of(table, "exact").items():
        assert row[:4] == pytest.approx(tuple(report["micro avg" if label == "all" else label].values()))

    flat = [[tag[2:] for tags in side for tag in tags] for side in (gold_tags, found_tags)]
    for label, row in rows_of(table, "token").items():
        chosen = LABELS if label == "all" else [label]
        assert row[:3] == pytest.approx(precision_recall_fscore_support(*flat, labels=chosen, average="micro")[:3])


@pytest.mark.parametrize("seed", SEEDS)
def test_bc2gm_follows_the_official_rule(seed):
    gold, found = scattered_pairs(seed)
    expected = []
    for truth, guess in zip(gold, found, strict=True):
        genes, alternatives, predictions = set(truth.mentions), set(truth.alternatives), set(guess.mentions)
        true_positives = sum(
            any(guess == gene or (guess in alternatives and overlap(guess, gene)) for guess in predictions)
            for gene in genes
        )
        false_positives = len(predictions - genes - alternatives)
        expected.append([true_positives, true_positives + false_positives, true_positives, len(genes)])
    assert counts(gold, found, "bc2gm").tolist() == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_overlap_agrees_with_comparing_every_pair(seed):
    def side(ones, others):
        return [sum(any(overlap(one, other) for other in others) for one in set(ones)), len(set(ones))]

    gold, found = scattered_pairs(seed)
    pairs = [(truth.mentions, guess.mentions) for truth, guess in zip(gold, found, strict=True)]
    assert counts(gold, found, "overlap").tolist() == [
        side(guess, truth) + side(truth, guess) for truth, guess in pairs
    ]


def test_a_token_that_a_mention_touches_counts_once():
    gold = Document("d", "Cdc28p binds", mentions=[Mention(0, 3, "Gene"), Mention(3, 5, "Gene")])
    found = gold._replace(mentions=[Mention(0, 12, "Gene", 0.9), Mention(0, 6, "gene")])
    assert counts([gold], [found], "token").tolist() == [[1, 3, 1, 1]]


def test_the_table_has_label_rows_and_bc2gm_only_when_they_add_something():
    gold = Document("d", "Cdc28p binds", mentions=[Mention(0, 6, "Gene")])
    table = score([gold], [gold])
    assert table.columns == ["scheme", "label", "precision", "recall", "f1", "gold", "found"]
    assert table.rows() == [(scheme, "all", 1.0, 1.0, 1.0, 1, 1) for scheme in SCHEMES[:3]]
    assert score([gold._replace(alternatives=[Mention(0, 5, "Gene")])], [gold])["scheme"].to_list() == list(SCHEMES)


def test_nothing_scores_zero():
    assert score([], [])["f1"].to_list() == [0, 0, 0]
    assert counts([Document("d", "")], [Document("d", "")], "token").tolist() == [[0, 0, 0, 0]]


def test_shares_work_on_the_last_axis():
    shares = precision_recall_f1(np.array([[[1, 2, 1, 4], [0, 0, 0, 3]]]))
    np.testing.assert_allclose(shares, [[[0.5, 0.25, 1 / 3], [0, 0, 0]]])


def test_other_texts_and_unknown_schemes_are_refused():
    with pytest.raises(OptionError, match="same texts"):
        score([Document("d", "a")], [Document("d", "b")])
    with pytest.raises(OptionError, match="choose from token"):
        counts([], [], "fuzzy")
