import random
import re
from itertools import pairwise

import numpy as np
import pytest

from citewalk.text.codes import CodeIndex
from citewalk.text.document import Document, joined
from citewalk.text.phrases import Phrases
from citewalk.text.tokens import Tokens


def tokens_of(*texts):
    return Tokens.of([Document("", text) for text in texts])


def spelled(tokens):
    return tokens.words.gather(tokens.word_ids).to_list()


def sentences(tokens):
    return [tokens.text[tokens.starts[a] : tokens.ends[b - 1]] for a, b in pairwise(tokens.sentence_bounds)]


def test_names_of_biology():
    found = spelled(tokens_of("Cdc28p, ste12Δ cdc28-4 (ADE5,7) NF-κB\u00a0CLN3."))
    assert " ".join(found) == "Cdc28p , ste12 Δ cdc28 - 4 ( ADE5 , 7 ) NF - κB CLN3 ."


def test_tokens_agree_with_a_pattern_on_random_text():
    rng = random.Random(1)
    for _ in range(200):
        texts = ["".join(rng.choices("ab1é \n-._Δ😀", k=rng.randrange(30))) for _ in range(rng.randrange(4))]
        tokens = tokens_of(*texts)
        expected = [(i, *m.span(), m[0]) for i, text in enumerate(texts) for m in re.finditer(r"[ab1é]+|\S", text)]
        origins = tokens.origins[tokens.document_ids]
        found = zip(tokens.document_ids, tokens.starts - origins, tokens.ends - origins, spelled(tokens), strict=True)
        assert list(found) == expected
        assert sum(np.diff(tokens.sentence_bounds)) == len(tokens)


def test_half_a_surrogate_pair_keeps_the_offsets():
    assert tokens_of("a \ud800 b").starts.tolist() == [0, 2, 4]


@pytest.mark.parametrize(
    "expected",
    [
        ["We grew S. cerevisiae and E. coli.", "Both lack FIZ1.", "fiz1 mutants die."],
        ["It binds kinase A.", "The rest (Fig. 2, e.g. Fiz1p) do not."],
        ["As J. Smith et al. (2001) say, pH 7.5 is best.", "Is it?", "mRNA levels say so."],
        ["It rose 1 . 5 times .", "Then it fell by 2.", "3 died."],
        ['They said "no."', "We went on (see below.)", "Then it ended."],
    ],
)
def test_sentences(expected):
    assert sentences(tokens_of(" ".join(expected))) == expected


def test_sections_and_documents_end_sentences():
    text, sections = joined([("title", "A title"), ("abstract", None), ("body", "and more")], " ")
    tokens = Tokens.of([Document("a", text, sections), Document("b", ""), Document("c", "last one")])
    assert sentences(tokens) == ["A title", "and more", "last one"]


def test_index_numbers_codes_as_a_dict_does():
    codes = np.random.default_rng(0).integers(0, 9_000, 20_000).astype(np.uint64) << np.uint64(20)
    numbers = {code: number for number, code in enumerate(dict.fromkeys(codes.tolist()))}
    index, asked = CodeIndex(codes), np.arange(10_000, dtype=np.uint64) << np.uint64(20)
    assert index.ids.tolist() == [numbers[code] for code in codes.tolist()]
    assert index.find(asked).tolist() == [numbers.get(code, -1) for code in asked.tolist()]


def test_phrases_ignore_case_and_dashes_and_stay_in_a_sentence():
    phrases = Phrases(["kinase A", "FIZ-1", "fiz - 1", "", "kinase"])
    tokens = tokens_of("Kinase a binds Fiz\u20131 kinase", "A")
    found = sorted(zip(*(part.tolist() for part in phrases.find(tokens)), strict=True))
    kinase_a, fiz, same, _, kinase = phrases.ids
    assert fiz == same
    assert found == [(0, 1, kinase), (0, 2, kinase_a), (3, 6, fiz), (6, 7, kinase)]
    assert not len(Phrases([]).find(tokens).firsts)
