from collections import Counter

import numpy as np
import polars as pl
import pytest

from citewalk import Document
from citewalk.ner.features.clusters import Clusters
from citewalk.ner.features.extractor import Extractor
from citewalk.ner.features.vocabulary import Vocabulary
from citewalk.ner.features.words import Words
from citewalk.text.tokens import Tokens


def features(*texts, is_rich=True, dictionaries=None, ranks=None):
    """Each token's features by name, through a vocabulary that has seen them all twice."""
    extractor = Extractor("rich" if is_rich else "thesis", dictionaries or {}, None)
    once, twice = (Tokens.of([Document("", text) for text in texts] * times) for times in (1, 2))
    vocabulary = Vocabulary.collect(extractor.families(Words(twice), ranks and np.array(ranks * 2)))
    own, uses, shared, order = vocabulary.design(
        extractor.families(Words(once), ranks and np.array(ranks)), len(once)
    ).factors()
    names = [f"{template}.{value}" for template, value in vocabulary.names[order].iter_rows()]
    return [{names[column]: row[column] for column in np.flatnonzero(row)} for row in (own + uses @ shared).toarray()]


def test_thesis_features_are_words_and_patterns_in_a_window_of_three():
    sentences = [[("ask", "Xx+"), ("professor", "Xx+"), ("caldwell", "Xx+"), ("about", "x+"), (".", ".")]]
    sentences += [[("cdc28p", "Xx+0+x"), ("rna", "X+")]]
    expected = []
    for sentence in sentences:
        for place in range(len(sentence)):
            names = []
            for offset in range(-3, 4):
                word, pattern = sentence[place + offset] if 0 <= place + offset < len(sentence) else ("", "")
                side = {-1: f"LeftToken.{-offset}", 0: "CurrentToken", 1: f"RightToken.{offset}"}[np.sign(offset)]
                names += [f"{side}.lowerCase.isWord.{word}", f"{side}.charPattern.{pattern}"]
            expected.append(dict.fromkeys(names, 1))
    assert features("Ask Professor Caldwell about. Cdc28p RNA", is_rich=False) == expected


def test_rich_features_of_spelling_and_place():
    _, _, tnf, _, alpha, *_ = features("It (TNF-α) binds.")  # noqa: RUF001
    assert {"CurrentToken.contains.3.^TN", "CurrentToken.lowerCase.endsWith.2.nf"} <= set(tnf)
    assert {"RightToken.2.charPattern.greek", "CurrentToken.inBrackets.X+ 1", "Sentence.hasStem.bind"} <= set(tnf)
    assert {"Compound.first.stem.tnf last", "Together.stem+stem.-2,-1.tnf -"} <= set(alpha)


def test_an_abbreviation_stands_for_its_long_form_throughout_its_document_only():
    tokens = features("A big foam kinase (FK) exists. FK acts", "FK acts")
    roles = [[name.split(".")[-1] for name in token if "inDefinition" in name] for token in tokens[:7]]
    assert roles == [[], [], ["first"], ["last"], [], ["short"], []]
    assert {"Document.standsFor.stem.kinas", "Document.RightToken.1.stem.)"} <= set(tokens[9])
    assert not any(name.startswith("Document") for name in tokens[11])


@pytest.mark.parametrize("text", ["(AB) first", "no match (XYZ)", "in 2001 (2001)", "the end (", "a cell (ac)"])
def test_brackets_that_define_nothing(text):
    assert not any("inDefinition" in name for token in features(text) for name in token)


def test_dictionaries_mark_the_longest_match_across_the_window():
    tokens = features("A Foam kinase acts. Then foam", is_rich=False, dictionaries={"my.list": ["foam", "foam kinase"]})
    marks = [sorted(name.replace(".inDictionary.my%2Elist", "") for name in t if "inDict" in name) for t in tokens]
    assert marks[0] == ["RightToken.1.first", "RightToken.2.last"]
    assert marks[4] == ["LeftToken.2.last", "LeftToken.3.first"]
    assert marks[5:] == [["RightToken.1.whole"], ["CurrentToken.whole"]]


def test_a_gene_is_in_every_graph_dictionary_that_reaches_its_rank():
    tokens = features("a b c d", is_rich=False, ranks=[5, 0, 21, 101])
    tops = [{name.split(".")[-1] for name in token if name.startswith("CurrentToken.inGraph")} for token in tokens]
    assert tops == [{"top5", "top10", "top20", "top50", "top100"}, set(), {"top50", "top100"}, set()]
    assert "LeftToken.1.inGraph.top5" in tokens[1]


def test_words_used_alike_share_clusters():
    rng, letters = np.random.default_rng(0), "abcdefghij"
    frames = {"x": "we bind {} firmly", "y": "they eat {} daily"}
    kinds = {kind + one + other: kind for kind in frames for one in letters for other in letters}
    texts = [frames[kinds[word]].format(word) for word in rng.choice(list(kinds), 2_000)]
    table = Clusters.learn(Words(Tokens.of([Document("", text) for text in texts]))).table
    pairs = {(cluster, kinds[word]) for word, cluster in table.filter(pl.col("word").is_in(list(kinds))).iter_rows()}
    assert {kind for _, kind in pairs} == {"x", "y"}
    assert max(Counter(cluster for cluster, _ in pairs).values()) == 1
