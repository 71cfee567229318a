"""Frequency features, snippets, and which sections are learned."""

import math
from itertools import pairwise

import numpy as np
import pytest

import citewalk
from citewalk import CitewalkWarning, Document, OptionError, Tagger
from citewalk.cli.main import main
from citewalk.ner.examples import Examples, checked_labels
from citewalk.ner.features.frequencies import Counts
from citewalk.ner.features.templates import Family, Template, Values
from citewalk.ner.features.words import Words
from citewalk.ner.labelled import LabelledParts
from citewalk.ner.non_names import non_names
from citewalk.ner.sections import labelled_in
from citewalk.ner.settings import TrainSettings
from citewalk.text.document import batches, excerpt, gathered
from citewalk.text.tokens import Tokens
from tests.ner.full_texts import full_texts, paper, parts_of
from tests.ner.invented import marked

TRAINING, TEST = full_texts(range(1, 21)), full_texts(range(21, 31))
OPTIONS = {"features": "thesis", "threads": 1}
FULL = {"freq": True, "snippets": True, **OPTIONS}
ABSTRACT = ("title", "abstract")
INF, NAN = -math.inf, math.nan


@pytest.fixture(scope="module")
def tagger():
    return Tagger.train(TRAINING, sections=["abstract"], **FULL)


def abstracts(documents):
    return [excerpt(document, ABSTRACT) for document in documents]


def names(documents):
    return [[document.text_of(mention) for mention in document.mentions] for document in documents]


def learned(documents, among=None, unlabelled=(), **options):
    """Each sequence of the problem, with a star on each token of a name."""
    labels = checked_labels(documents)
    examples = Examples.of(documents, labels, TrainSettings(**options), None, unlabelled)
    tokens = examples.words.tokens
    families = [Family([Template("word", Values.of(tokens.words))], tokens.word_ids, len(tokens.words))]
    design = examples.vocabulary(families).design(families, len(tokens))
    problem = examples.problem(design, among(tokens) if among else None)
    words = tokens.words.gather(problem.design.blocks[0].row_of_token)
    starred = [word + "*" * bool(tag) for word, tag in zip(words, problem.tags, strict=True)]
    return [" ".join(starred[first:stop]) for first, stop in pairwise(problem.bounds)]


def test_table_4_2():
    # Our tokens are smaller than the thesis', so each of its words is spelled as one token. `shared` fills the
    # stated totals of words that are also in the abstract, 47 and 53, and the other fillers the sections' sizes.
    times = {"MCSF": (3, 3, 4), "macrophage": (2, 0, 1), "inbrackets": (1, 0, 1), "PU1": (5, 2, 0), "kDa": (0, 0, 1)}
    fillers = {"shared": (1, 42, 47), "a": (194, 0, 0), "c": (0, 74, 0), "f": (0, 0, 4917)}
    texts = [" ".join(word for word, own in (times | fillers).items() for _ in range(own[at])) for at in range(3)]
    words = Words(Tokens.of([paper("1", *zip(("abstract", "caption", "body"), texts, strict=True))]))
    counts = Counts.of(words)
    assert counts.structure.sizes.tolist() == [[206, 121, 4971]]
    statistics = counts.statistics()
    assert len(statistics) == 12
    columns = [f"{name}.{part}" for name in ("times", "logShare") for part in ("abstract", "caption", "body")]
    columns += ["logShare.caption|abstract", "logShare.body|abstract"]
    # The thesis prints -3.10, -1.20 and -2.30 where its own counts give -3.094, -1.195 and -2.314.
    table = {
        "MCSF": (-1.84, -1.61, -3.09, -1.19, -1.12),
        "macrophage": (-2.01, INF, -3.70, INF, -1.72),
        "inbrackets": (-2.31, INF, -3.70, INF, -1.72),
        "PU1": (-1.61, -1.78, INF, -1.37, INF),
        "kDa": (INF, INF, -3.70, NAN, NAN),
    }
    spelled = words.tokens.words.gather(words.tokens.word_ids[counts.firsts]).to_list()
    for word, logs in table.items():
        found = [statistics[column][spelled.index(word)] for column in columns]
        np.testing.assert_array_equal(np.round(found, 2), [*times[word], *logs], word)


def test_the_rest_of_a_paper_tells_names_from_words(tagger, tmp_path):
    tagger.save(tmp_path / "model")
    assert names(abstracts(Tagger.load(tmp_path / "model").tag(TEST))) == names(abstracts(TEST))
    plain = Tagger.train(TRAINING, sections=["abstract"], **OPTIONS)
    assert plain.score(abstracts(TEST)).filter(scheme="exact")["f1"].item() < 0.8


def test_a_text_without_its_paper_still_tags(tagger):
    for given in (abstracts(TEST), [document.text for document in abstracts(TEST)]):
        for found, gold in zip(names(tagger.tag(given)), names(abstracts(TEST)), strict=True):
            assert gold[-1] in found  # the symbol, which needs no full text
            assert "dish" not in found
    assert names(tagger.tag(["", "."])) == [[], []]


def test_a_paper_in_several_documents_is_counted_whole_wherever_batches_are_cut(tagger, monkeypatch):
    pieces = [paper(f"{n}-{part[0]}", part, paper=f"PMID:{n}") for n in range(21, 31) for part in parts_of(n)]
    expected = [mention.confidence for document in tagger.tag(TEST) for mention in document.mentions]
    monkeypatch.setattr(batches, "__defaults__", (1,))
    assert [len(batch) for batch in batches(pieces)] == [3] * 10
    found = [mention.confidence for document in tagger.tag(pieces) for mention in document.mentions]
    assert found == pytest.approx(expected, abs=1e-5)
    assert gathered(pieces[::3] + pieces[1::3] + pieces[2::3]) == pieces


def test_a_stream_of_one_endless_paper_is_cut():
    assert [len(batch) for batch in batches([Document("", "x" * 3_000_000, paper="PMID:1")] * 5)] == [2, 2, 1]


def test_labels_outside_the_chosen_sections_have_no_influence(tagger):
    def relabelled(document):
        wrong = citewalk.Mention(len(document.text) - 6, len(document.text) - 1, "Gene")
        return document.with_mentions([*excerpt(document, ABSTRACT).mentions, wrong])

    assert Tagger.train(map(relabelled, TRAINING), sections=["abstract"], **FULL).weights().equals(tagger.weights())
    two_types = [paper("1", ("abstract", "A [b|Gene]."), ("body", "A [c|Drug]."))]
    assert checked_labels(two_types, ["abstract"]) == ["Gene"]


def test_sections_that_nobody_labelled_are_not_learned_as_free_of_names(tagger):
    partly = [document.with_mentions(excerpt(document, ABSTRACT).mentions) for document in TRAINING]
    with pytest.warns(CitewalkWarning, match="^the captions of 20 of 20 papers and the bodies of 20 of 20 papers"):
        assert Tagger.train(partly, **FULL).weights().equals(tagger.weights())
    mixed = [
        paper("1", ("abstract", "[Aa|Gene]"), ("caption", "Bb"), ("body", "[Cc|Gene]")),
        paper("2", ("abstract", "[Dd|Gene]"), ("body", "Ee")),
        paper("3", ("abstract", "Ff"), ("caption", "[Gg|Gene]"), ("body", "Hh")),
    ]
    with pytest.warns(CitewalkWarning, match="^the bodies of 1 of 3 papers"):
        assert learned(mixed) == ["Aa*", "Bb", "Cc*", "Dd*", "Ff", "Gg*", "Hh"]
    assert learned(mixed, sections=["body"]) == ["Cc*", "Ee", "Hh"]


def test_each_part_of_each_paper_is_judged_by_the_names_that_it_leaves_unlabelled():
    whole, stray, *others = TRAINING[:8]
    stray = stray.with_mentions([*labelled_in([stray], ["abstract", "caption"])[0].mentions, stray.mentions[-1]])
    mixed = [whole, stray, *labelled_in(others, ["abstract", "caption"])]
    with pytest.warns(CitewalkWarning, match="^the bodies of 7 of 8 papers have"):
        assert learned(mixed) == learned([whole]) + learned([stray, *others], sections=["abstract", "caption"])


def test_parts_that_truly_have_no_names_are_kept():
    nameless = paper("1", ("abstract", "A review."), ("caption", "A dish."), ("body", "We saw [FIZ1|Gene]."))
    assert LabelledParts.of([*TRAINING, nameless]).flags.all()
    assert LabelledParts.of([*abstracts(TRAINING), paper("1", ("abstract", "None.")), Document("2", "")]).flags.all()


def test_only_labelled_parts_are_scored(tagger, tmp_path, capfd):
    expected = tagger.score(TEST, sections=["abstract"])
    assert expected.filter(scheme="exact").select("f1", "gold", "found").row(0) == (1, 30, 30)
    with pytest.warns(CitewalkWarning, match="the bodies of 10 of 10 papers.*--section"):
        assert tagger.score(labelled_in(TEST, ["abstract"])).equals(expected)
    with pytest.raises(OptionError, match="no mention is labelled in the section body"):
        tagger.score(abstracts(TEST), sections=["body"])
    tagger.save(tmp_path / "model")
    with (tmp_path / "test.jsonl").open("w") as stream:
        citewalk.write_documents(TEST, "jsonl", stream)
    paths = [str(tmp_path / name) for name in ("model", "test.jsonl")]
    with pytest.raises(SystemExit, match="0"):
        main(["ner", "score", *paths, "--section", "Abstract", "--format", "csv"])
    assert capfd.readouterr().out.splitlines()[2].endswith(",30,30")


def test_captions_are_learned_bare_too_if_no_abstract_is_labelled():
    one = paper("1", ("abstract", "[Aa|Gene]"), ("caption", "[Bb|Gene]"), ("body", "Cc"))
    assert learned([one], sections=["caption"], freq=True) == ["Bb*", "Bb*"]
    assert learned([one], sections=["abstract", "caption"], freq=True) == ["Aa*", "Bb*", "Aa*"]


def test_labelled_abstracts_are_joined_to_their_jats(tagger, tmp_path):
    for number in range(1, 21):
        abstract, caption, body = (paper("", part).text for part in parts_of(number))
        (tmp_path / f"{number}.xml").write_text(
            f'<article><front><article-meta><article-id pub-id-type="pmid">{number}</article-id>'
            f"<abstract><p>{abstract}</p></abstract></article-meta></front>"
            f"<body><fig><caption><p>{caption}</p></caption></fig><p>{body}</p></body></article>"
        )
    joined = Tagger.train(abstracts(TRAINING), unlabelled=citewalk.read_documents(tmp_path), **FULL)
    assert joined.weights().equals(tagger.weights())


SNIPPED = paper(
    "1",
    ("abstract", "We saw [Rest|Gene] and [FIZ1 kinase|Gene]."),
    ("caption", "One two three four Rest five six seven eight. We rest here. Here FIZ1 kinase binds LOF2 well."),
    ("caption", "See it in the plot (B) of all the cells."),
)
FIRST, POSITIVE, NEGATIVE = (
    "We saw Rest* and FIZ1* kinase* .",
    "two three four Rest* five six seven",
    "in the plot ( B ) of all the",
)


def test_snippets_have_three_tokens_of_context_and_no_doubtful_one():
    options = {"sections": ["abstract"]}
    assert learned([SNIPPED], snippets=True, **options) == [FIRST, POSITIVE, NEGATIVE]
    assert learned([SNIPPED], snippets="positive", **options) == [FIRST, POSITIVE]
    assert learned([SNIPPED], snippets="negative", **options) == [FIRST, NEGATIVE]
    listed = learned([SNIPPED], snippets="positive", dictionaries={"genes": ["lof2", "well", "(B)"]}, **options)
    assert listed == [FIRST, POSITIVE, "Here FIZ1* kinase* binds LOF2* well ."]


def test_a_name_makes_no_snippet_in_another_paper_and_none_outlives_its_held_out_abstract():
    other = paper("2", ("abstract", "Only [CRU2|Gene]."), ("caption", "Both Rest. Or CRU2."))
    options = {"sections": ["abstract"], "snippets": "positive", "freq": True}
    own = ["Only CRU2* .", "Or CRU2* .", "Only CRU2* ."]  # the abstract is learned again, bare
    assert learned([SNIPPED, other], **options) == [FIRST, POSITIVE, *own[:2], FIRST, own[2]]
    assert learned([SNIPPED, other], lambda tokens: np.arange(len(tokens)) >= 7, **options) == own


def test_what_is_surely_no_name():
    sure = ["(A)", "(b-d)", "Fig. 2B", "lanes 1 and 3", "10 kDa", "37 °C", "[4, 7]", "Smith et al., 2004", "PBS"]
    tokens = Tokens.of([Document("", " ; ".join([*sure, "poly(A)", "IL-2 h", "(Shh)", "p53", "mGluR"]))])
    found = non_names(tokens, np.ones(len(tokens), np.bool_))
    assert [
        tokens.text[a:b] for a, b in zip(tokens.starts[found.firsts], tokens.ends[found.stops - 1], strict=True)
    ] == sure


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        (TRAINING[:2], {"snippets": True}, "sections without labels, and there are none"),
        (abstracts(TRAINING[:2]), {"freq": True}, "no paper has both an abstract and other text"),
        (TRAINING[:2], {"freq": True, "unlabelled": TEST}, "no unlabelled document is of a labelled paper"),
        (abstracts(TRAINING[:3]), {"freq": True, "unlabelled": TRAINING[:1]}, "only 1 of 3 labelled papers"),
        ([SNIPPED, marked("[Aa|Gene] b")], {"sections": ["abstract"]}, "1 of 2 documents have no sections"),
        (
            [paper("1", ("abstract", "[Aa|Gene] [Bb|Drug]"), ("body", "Aa"))],
            {"snippets": True, "sections": ["abstract"], "dictionaries": {"list": ["Aa"]}},
            "name it after one",
        ),
    ],
)
def test_what_cannot_help_is_said(documents, options, message):
    with pytest.warns(CitewalkWarning, match=message):
        Tagger.train(documents, **OPTIONS, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sections": ["methods"]}, "no section 'methods'; choose from abstract, caption, body"),
        ({"sections": ["caption"]}, "no mention is labelled in the section caption; choose from abstract"),
        ({"snippets": "both"}, "snippets is 'both'"),
        ({"freq": "yes"}, "freq is 'yes'"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(OptionError, match=message):
        Tagger.train([SNIPPED], **OPTIONS, **options)
