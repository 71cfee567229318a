import json
import random
import zipfile
from itertools import count, islice

import numpy as np
import polars as pl
import pytest

import citewalk
from citewalk import CitewalkWarning, Document, InputFileError, Mention, OptionError, Tagger
from citewalk.ner import examples, rescoring
from citewalk.ner.features import context
from tests.ner.invented import corpus, marked


@pytest.fixture(scope="module")
def tagger():
    return Tagger.train(corpus(0), dictionaries={"drugs": ["bbbamycin"]})


@pytest.fixture
def saved(tagger, tmp_path):
    tagger.save(tmp_path / "model")
    return tmp_path / "model"


def exact_f1(table):
    return table.filter(scheme="exact", label="all")["f1"].item()


def names(documents):
    return [[(document.text_of(mention), mention.label) for mention in document.mentions] for document in documents]


@pytest.mark.parametrize("features", ["rich", "thesis"])
def test_both_engines_learn_the_same_model(features):
    ours, theirs = (
        Tagger.train(corpus(0, 30), features=features, engine=engine, tolerance=1e-6)
        for engine in ("native", "crfsuite")
    )
    assert ours.training["objective"] == pytest.approx(theirs.training["objective"], rel=1e-4)
    both = ours.weights().join(theirs.weights(), on=["feature", "tag"], how="full").fill_null(0)
    assert (both["weight"] - both["weight_right"]).abs().max() < 0.02
    assert names(ours.tag(corpus(1))) == names(theirs.tag(corpus(1)))
    assert exact_f1(ours.score(corpus(1))) > 0.95
    assert exact_f1(ours.score(corpus(1), threshold=None)) > 0.95


def test_l1_makes_a_smaller_model(tagger):
    sparse = Tagger.train(corpus(0, 30), engine="crfsuite", l1=0.5)
    assert len(sparse.weights()) < len(tagger.weights()) / 20
    assert exact_f1(sparse.score(corpus(1))) > 0.9


def test_offsets_are_into_the_untouched_text(tagger):
    text = "😀  We deleted\r\n\tZZP12 in cells treated with zorpamycin."
    [document] = tagger.tag(Document("d", text, mentions=[Mention(0, 1, "Old")], year=2001))
    assert names([document]) == [[("ZZP12", "Gene"), ("zorpamycin", "Drug")]]
    assert (document.text, document.year) == (text, 2001)
    assert all(0.5 < mention.confidence <= 1 for mention in document.mentions)


def test_a_document_is_tagged_alike_in_any_batch(tagger):
    rng, pieces = (
        random.Random(0),
        [*"().- \naS", ". ", "We deleted ", "FZ1", " (FK1)", "foam kinase", "amycin", "é", "\ud800"],
    )
    texts = ["", " ", *("".join(rng.choices(pieces, k=rng.randrange(25))) for _ in range(40))]
    together = [document.mentions for document in tagger.tag(texts, threshold=0.05)]
    assert any(together)
    assert together == [next(tagger.tag(text, threshold=0.05, threads=1)).mentions for text in texts]


def test_endless_input_is_tagged_as_it_comes(tagger):
    texts = (f"We deleted FIZ{number % 9} in cells." + " " * 5_000 for number in count())
    found = list(islice(tagger.tag(texts), 500))
    assert names(found) == [[(f"FIZ{number % 9}", "Gene")] for number in range(500)]


def test_a_sure_mention_helps_the_same_name_elsewhere_in_its_document(tagger):
    def confidence(*texts):
        mentions = list(tagger.tag(texts, threshold=0.01))[-1].mentions
        return mentions[-1].confidence if mentions else 0

    sure, unsure = "We deleted Zorp2 in cells. ", "Nothing was seen in Zorp2"
    assert confidence(sure + unsure) > confidence(sure, unsure) + 0.1


def test_repeating_a_text_does_not_make_its_words_names(tagger):
    def confidences(times):
        mentions = next(tagger.tag("We deleted Zorp in cells. " * times, threshold=0.01)).mentions
        return [mention.confidence for mention in mentions[:1]]

    assert confidences(400) == pytest.approx(confidences(20), abs=0.01)
    assert confidences(20)


def test_the_sentence_before_another_document_changes_nothing(tagger):
    text = "a. FIZ3 binds"
    assert (
        list(tagger.tag(["Hello.", text], threshold=0.01))[1].mentions
        == next(tagger.tag(text, threshold=0.01)).mentions
    )


def matching_ends(seed, size):
    """A span is a name if its ends match, which no token's window can see."""
    rng = random.Random(seed)
    ends = [rng.choices(["red", "blue"], k=2) for _ in range(size)]
    spans = [(f"{first} a b c d e f g {last}ish", first == last) for first, last in ends]
    return [
        marked(f"Run {seed} {n} saw {f'[{span}|Name]' if is_name else span} today")
        for n, (span, is_name) in enumerate(spans)
    ]


def test_rescoring_sees_whole_spans(monkeypatch, tmp_path):
    monkeypatch.setattr(context, "_SENTENCE_STRENGTH", 0.0)
    test = [document._replace(text=document.text + " too") for document in matching_ends(1, 100)]
    assert exact_f1(Tagger.train(matching_ends(0, 300), rescore=False).score(test)) < 0.85
    tagger = Tagger.train(matching_ends(0, 300), out=tmp_path / "model")
    assert tagger.training["rescore"]
    assert exact_f1(tagger.score(test)) > 0.97
    texts = ["", "red", *(document.text for document in test[:9])]
    loaded = Tagger.load(tmp_path / "model")
    assert [found.mentions for found in tagger.tag(texts)] == [next(loaded.tag(text)).mentions for text in texts]


def test_without_evidence_the_rescorer_keeps_the_chances(monkeypatch):
    monkeypatch.setattr(rescoring, "_VARIANCE", 1e-9)
    monkeypatch.setattr(rescoring, "_MEASURE_VARIANCE", 1e-9)
    plain, rescored = (Tagger.train(matching_ends(0, 200), rescore=flag) for flag in (False, True))
    assert rescored.training["rescore"]
    test = matching_ends(1, 20)
    chances = [[one.confidence for found in tagger.tag(test) for one in found.mentions] for tagger in (plain, rescored)]
    assert chances[0]
    assert chances[1] == pytest.approx(chances[0], abs=0.002)


def test_names_inside_words_are_counted():
    with pytest.warns(CitewalkWarning, match="1 of 2 mentions are part of a word.*'FIZ1'"):
        Tagger.train([marked("h[FIZ1|Gene] and [LOF1|Gene]")], features="thesis")


def test_a_dictionary_finds_what_spelling_cannot():
    rng = random.Random(0)
    words = ["".join(rng.choices("abcdefgh", k=6)) for _ in range(300)]
    documents = [marked(f"We saw {f'[{w}|Name]' if n % 2 else w} today.") for n, w in enumerate(words)]
    plain, helped = (Tagger.train(documents[:200], dictionaries=given) for given in ({}, {"names": words[1::2]}))
    assert exact_f1(plain.score(documents[200:])) < 0.8
    assert exact_f1(helped.score(documents[200:])) > 0.97


def test_unlabelled_text_joins_the_clusters(tmp_path):
    Tagger.train(corpus(0, 10), unlabelled=[Document("", "quux and quux")], out=tmp_path / "model")
    assert "quux" in pl.read_parquet(zipfile.ZipFile(tmp_path / "model").read("clusters.parquet"))["word"]


def test_training_twice_gives_the_same_file(saved, tagger, tmp_path):
    Tagger.train(corpus(0), dictionaries={"drugs": ["bbbamycin"]}, threads=1, out=tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == saved.read_bytes()
    assert list(Tagger.load(saved).tag(corpus(1))) == list(tagger.tag(corpus(1)))


def test_any_damage_is_refused_or_harmless(saved, tagger):
    rng, whole, expected = random.Random(0), saved.read_bytes(), tagger.weights()
    ends = [*range(0, 80, 5), *range(len(whole) - 400, len(whole), 7), *rng.sample(range(len(whole)), 20)]
    refused = 0
    for place in ends:
        for content in (whole[:place], whole[:place] + bytes([whole[place] ^ 255]) + whole[place + 1 :]):
            saved.write_bytes(content)
            try:
                assert Tagger.load(saved).weights().equals(expected)
            except InputFileError:
                refused += 1
    assert refused > len(ends)


def test_a_newer_format_is_refused(saved):
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("model.json", json.dumps({"citewalk_tagger": 99}))
    with pytest.raises(InputFileError, match=r"format 99.*upgrade"):
        Tagger.load(saved)


def test_saving_replaces_only_models(saved, tagger, tmp_path):
    tagger.save(saved)
    (tmp_path / "corpus.txt").write_text("precious")
    with pytest.raises(OptionError, match="is no citewalk tagger"):
        Tagger.train(corpus(0), out=tmp_path / "corpus.txt")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["corpus.txt", "model"]
    assert (tmp_path / "corpus.txt").read_text() == "precious"


def test_saving_spares_another_programs_model(tagger, tmp_path):
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("model.json", "{}")
    with pytest.raises(OptionError, match="is no citewalk tagger"):
        tagger.save(tmp_path / "other.zip")


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ([], {}, "there are no documents"),
        ([Document("a", "Some text")], {}, "none of the 1 documents has a mention"),
        ([Document("a", "Some text", mentions=[Mention(5, 12, "X")])], {}, "in a has the offsets 5 to 12"),
        ([Document("a", "Some text", mentions=[Mention(4, 5, "X")])], {}, "hold no word"),
        ([Document("a", "Some \u200b text", mentions=[Mention(5, 6, "X")])], {}, "hold no word"),
        ([marked(f"[a|L{n}]") for n in range(51)], {}, "51 labels"),
        ([marked("[a|]")], {}, "has the label ''"),
        ([None], {}, "item 1 is a NoneType"),
        (corpus(0, 2), {"l1": 1e6, "engine": "crfsuite"}, "no feature keeps a weight"),
        (corpus(0, 2), {"l1": 1}, "--engine crfsuite"),
        (corpus(0, 2), {"features": "poor"}, "choose from rich, thesis"),
        (corpus(0, 2), {"variance": float("nan")}, "variance is nan"),
        (corpus(0, 2), {"dictionaries": {"a": "genes.txt"}}, "is no list"),
        (corpus(0, 2), {"features": "thesis", "unlabelled": corpus(1, 1)}, "only the rich features"),
    ],
)
def test_bad_training_input(documents, options, message):
    with pytest.raises(OptionError, match=message):
        Tagger.train(documents, **options)


def test_too_much_text_is_refused(monkeypatch):
    monkeypatch.setattr(examples, "MOST_CHARACTERS", 100)
    with pytest.raises(OptionError, match="100 at most"):
        Tagger.train(corpus(0, 2))


def test_the_longest_of_overlapping_mentions_is_learned():
    nested = Document("n", "The FIZ1 promoter works.", mentions=[Mention(4, 8, "Gene"), Mention(4, 17, "DNA")])
    with pytest.warns(CitewalkWarning, match=r"9 of 18 mentions overlap.*first in n"):
        tagger = Tagger.train([nested] * 9)
    assert names(tagger.tag(nested)) == [[("FIZ1 promoter", "DNA")]]


def test_one_word_is_enough_to_train_on():
    assert names(Tagger.train([marked("[FIZ1|Gene]")]).tag("FIZ1")) == [[("FIZ1", "Gene")]]


@pytest.mark.parametrize("engine", ["native", "crfsuite"])
def test_stopping_early_warns(engine):
    stages = []
    with pytest.warns(CitewalkWarning, match="did not converge in 3 iterations"):
        Tagger.train(corpus(0, 5), engine=engine, max_iterations=3, progress=lambda stage, _: stages.append(stage))
    assert "Training" in stages


def test_scoring_warns_of_training_documents():
    trained = [document._replace(paper=f"PMID:{n}") for n, document in enumerate(corpus(0, 9))]
    tagger = Tagger.train(trained, features="thesis")
    with pytest.warns(CitewalkWarning, match="1 of 4 test documents were in the training set"):
        tagger.score([*corpus(1, 3), trained[2]._replace(id="renamed", paper=None, text=trained[2].text + "\n")])
    with pytest.warns(CitewalkWarning, match="1 of 1 test documents were in the training set"):
        tagger.score([marked("[The|Gene] end. ")._replace(text=f"{trained[0].text} {trained[1].text}")])
    with pytest.raises(OptionError, match="offsets 100 to 150"):
        tagger.score([Document("a", "Some text", mentions=[Mention(100, 150, "Gene")])])
    with pytest.warns(CitewalkWarning, match="3 of 3 test documents share a paper"):
        tagger.score([document._replace(paper="PMID:1") for document in corpus(1, 3)])


def test_scoring_matches_the_corpus_types_to_the_models(tagger):
    genes = Tagger.train(corpus(0, labels=["Gene"]), features="thesis")
    expected = genes.score(corpus(1, labels=["Gene"]))
    assert genes.score(citewalk.select_labels(corpus(1), ["GENE=Gene"])).equals(expected)
    with pytest.warns(CitewalkWarning, match="no such label: Drug"):
        assert genes.score(corpus(1)).equals(expected)
    with pytest.warns(CitewalkWarning, match="protein is scored as the model's Gene"):
        assert genes.score(citewalk.select_labels(corpus(1), ["protein=Gene"])).equals(expected)
    with pytest.raises(OptionError, match="--label Drug=protein"):
        tagger.score(citewalk.select_labels(corpus(1), ["protein=Gene"]))


def test_graph_features_hide_later_years_in_training_and_scoring():
    asked = []

    class Graph:
        def expectations(self, hide_later):
            asked.append(hide_later)
            return self

        def token_ranks(self, tokens):
            return np.array([document.year for document in tokens.documents], np.int32)[tokens.document_ids]

    documents = [marked("[same|Gene]", year=3), marked("same", year=0)] * 20
    tagger = Tagger.train(documents, graph=Graph())
    assert names(tagger.tag(documents[:2], Graph())) == [[("same", "Gene")], []]
    with pytest.warns(CitewalkWarning, match="training set"):
        tagger.score(documents, Graph())
    assert asked == [True, False, True]
    with pytest.raises(OptionError, match="give it a graph"):
        tagger.tag("same")
