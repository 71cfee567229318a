"""Training with sources, as users call it."""

import re

import pytest

import citewalk
from citewalk import CitewalkWarning, OptionError, Tagger
from citewalk.ner.examples import Examples
from citewalk.ner.features.extractor import Extractor
from citewalk.ner.fitting import Posed
from citewalk.ner.settings import TrainSettings
from citewalk.ner.transfer import joint
from tests.ner.invented import corpus, marked

# Invented sentences recur.
pytestmark = pytest.mark.filterwarnings("ignore:.*(are also in|were in the training set)")

GENES, TEST = ("Gene",), corpus(9, 30, ("Gene",))
SOURCE = corpus(1, 40, GENES)
FEW = [marked("We deleted [FIZ1|Gene] in yeast. It grew. The [LOF2|Gene] mutant died. So it goes.")]


def f1(tagger, test=TEST):
    return tagger.score(test).filter(scheme="exact")["f1"][0]


def confidences(tagger):
    return {(found.id, *mention[:3]): mention.confidence for found in tagger.tag(TEST) for mention in found.mentions}


@pytest.fixture(scope="module")
def big():
    return Tagger.train(corpus(1, 100, GENES), unlabelled=corpus(1, 100), dictionaries={"kinds": ["kinase"]})


@pytest.mark.parametrize("prior", ["chelba", "hier"])
def test_a_tight_prior_gives_the_source_back_with_its_clusters_and_dictionaries(big, prior, tmp_path):
    assert big.weights()["feature"].str.contains("inCluster").any()
    wrong = citewalk.select_labels(corpus(2, 3), ["Gene=Drug"])
    Tagger.train(wrong, sources=big, prior=prior, variance=1e-4, unlabelled=corpus(3, 100) * 2, out=tmp_path / "m")
    assert confidences(Tagger.load(tmp_path / "m")) == pytest.approx(confidences(big), abs=0.01)
    assert f1(Tagger.train(wrong)) < 0.1


def test_cat_is_training_on_both():
    options = {"features": "thesis", "tolerance": 1e-7}
    both = Tagger.train(FEW + SOURCE, **options).weights()
    joined = both.join(Tagger.train(FEW, sources=SOURCE, prior="cat", **options).weights(), ["feature", "tag"], "full")
    assert joined["weight"].to_list() == pytest.approx(joined["weight_right"].to_list(), abs=0.01)


@pytest.mark.parametrize("prior", ["chelba", "hier", "cat", "daume", "hier-exact", None])
def test_each_prior_learns_what_only_the_source_shows(prior):
    target = [*FEW, marked("Is [Cru kinase 1|Gene] gone? No, [Cru kinase 2|Gene] is.")]
    assert f1(Tagger.train(target, features="thesis")) < 0.8
    assert f1(Tagger.train(target, sources=[SOURCE], prior=prior, features="thesis")) > 0.95


def test_a_source_that_misleads_changes_nothing_not_even_the_features():
    target = [marked(f"See [{word}|Gene] here.", word) for word in "abcdefgh"]
    misleading = Tagger.train(
        [marked(f"[See|Gene] {word} [here|Gene].") for word in "abcdefgh"] * 20, features="thesis"
    )
    tagger = Tagger.train(target, sources=misleading, variance=0.05)
    assert [trial["prior"] == "gauss" for trial in tagger.training["trials"]][:2] == [True, False]
    assert tagger.weights().equals(Tagger.train(target, variance=0.05).weights())


def test_one_paper_cannot_talk_the_default_out_of_a_source(big):
    paper = marked("We deleted [FIZ1|Gene] and CRU2. " * 12, paper="PMID:1")
    tagger = Tagger.train([paper], sources=big)
    assert (tagger.training["prior"], tagger.training["trials"]) == ("hier", [])


def test_folds_keep_a_paper_whole_and_loose_sentences_with_their_neighbours():
    def folds(documents):
        settings = TrainSettings("thesis")
        examples = Examples.of(documents, ["Gene"], settings)
        [posed] = Posed.together([examples], Extractor("thesis", {}, None))
        return posed.folds[examples.spans.firsts].tolist()

    sentence = "We deleted [FIZ1|Gene]. "
    assert folds([marked(sentence, paper=f"PMID:{n}") for n in (1, 2, 1, 3, 4, 5)]) == [0, 1, 0, 2, 3, 0]
    assert folds([marked(sentence)] * 8) == [0, 0, 1, 1, 2, 2, 3, 3]
    assert folds([marked(sentence * 600, paper="PMID:1")]) == sorted([0, 1, 2, 3] * 150)


def test_sources_of_different_labels_each_give_theirs():
    sources = [Tagger.train(corpus(1, 60, [label]), features="thesis") for label in ("Gene", "Drug")]
    target = [marked("Of [FIZ1|Gene], [LOF2|Gene] and [CRU3|Gene], none binds [foamycin|Drug].")]
    scores = Tagger.train(target, sources=sources, variance=0.01).score(corpus(9, 30)).filter(scheme="exact")
    assert scores["f1"].min() > 0.9


def test_cat_is_not_for_a_source_that_lacks_a_label():
    options = {"sources": [SOURCE[:9]], "features": "thesis", "dictionaries": {"once": iter(["kinase"])}}
    tried = {trial["prior"] for trial in Tagger.train(corpus(2, 6), **options).training["trials"]}
    assert tried == {"gauss", "hier", "chelba", "daume"}
    with pytest.warns(CitewalkWarning, match="does not label Drug"):
        Tagger.train(corpus(2, 6), sources=[SOURCE[:9]], prior="cat", features="thesis")


def test_a_chosen_label_that_goes_unused_is_named():
    with pytest.warns(CitewalkWarning, match="matches Gnee of source 1"):
        Tagger.train(FEW, sources=[corpus(1, 9)], source_labels=["Gnee=Drug", "Gene"], features="thesis")


def test_of_several_sources_the_fitting_one_gets_the_share(big):
    drugs = Tagger.train(corpus(4, 50, ("Drug",)))
    tagger = Tagger.train(corpus(5, 3, GENES), sources=[drugs, big], prior="chelba")
    unfit, fit = tagger.training["sources"]
    assert (unfit["labels"], fit["labels"]) == ({"Drug": "Gene"}, {"Gene": "Gene"})
    assert unfit["share"] < 0.1 < 0.9 < fit["share"]
    assert f1(tagger) > 0.95


@pytest.mark.parametrize("as_model", [True, False])
def test_labels_are_matched_by_name_then_by_what_they_find_or_as_told(as_model):
    source = Tagger.train(corpus(1), features="thesis") if as_model else corpus(1)

    def pairs(renaming, chosen=()):
        target = citewalk.select_labels(corpus(2, 5, ("Gene", "Drug", "Other")), renaming)
        tagger = Tagger.train(target, sources=source, source_labels=chosen, prior="hier", features="thesis")
        return tagger.training["sources"][0]["labels"]

    assert pairs(["drug=Gene"]) == {"Drug": "drug"}
    assert pairs(["A=Gene", "B=Drug"]) == {"Gene": "A", "Drug": "B"}
    assert pairs(["Gene", "Other"]) == {"Gene": "Gene"}
    assert pairs(["A=Gene"], ["Drug"]) == {"Drug": "A"}
    told = {"Drug": "A", "Gene": "B"} if as_model else {"A": "A", "B": "B"}
    assert pairs(["A=Gene", "B=Drug"], ["A=Drug", "B=Gene"]) == told


def test_the_exact_model_weighs_unseen_words_by_their_class_and_passes_that_on():
    exact = Tagger.train(FEW, sources=SOURCE, prior="hier-exact", features="thesis")
    weights = exact.weights().filter(feature="CurrentToken.lowerCase.isWord.<other>")
    again = Tagger.train([marked("A [zebra|Gene].")], sources=exact, prior="chelba", variance=1e-4).weights()
    inherited = again.filter(feature="CurrentToken.lowerCase.isWord.zebra")
    assert weights["weight"].abs().max() > 0.1
    assert inherited["weight"].to_list() == pytest.approx(weights["weight"].to_list(), abs=0.001)


def test_the_sources_text_counts_as_seen():
    with pytest.warns(CitewalkWarning, match="4 of 4 training documents are also in source 1"):
        Tagger.train(SOURCE[:4], sources=[SOURCE[:6]], features="thesis")
    other = [marked("A long and quite unusual sentence that has [FIZ1|Gene] in it.")]
    with pytest.warns(CitewalkWarning, match="1 of 1 test documents were in the training set"):
        Tagger.train(FEW, sources=[other], prior="hier").score(other)


def test_threads_change_no_bit():
    one, two = (Tagger.train(FEW, sources=[SOURCE[:9]], prior="hier-exact", threads=count) for count in (1, 2))
    assert one.weights().equals(two.weights())


def test_refusals(big, monkeypatch):
    monkeypatch.setattr(joint, "MOST_PARTS", 100)
    two = Tagger.train(corpus(1, 9), features="thesis")
    for options, message in [
        ({"prior": "hier"}, "add --source"),
        ({"trust": 0.5}, "add --source"),
        ({"keep_leaves": False}, "add --source"),
        ({"source_labels": ["Gene"]}, "add --source"),
        ({"sources": big, "prior": "heir"}, "no prior 'heir'"),
        ({"sources": big, "prior": "cat"}, "source 1 is a model"),
        ({"sources": big, "trust": 0}, "trust is 0"),
        ({"sources": SOURCE, "prior": "cat", "trust": 0.5}, "has no trust"),
        ({"sources": big, "min_leaves": 0}, "give 1 or more"),
        ({"sources": big, "features": "thesis"}, "source 1 has the rich features"),
        ({"sources": [big, two]}, "source 2 has the thesis features"),
        ({"sources": big, "engine": "crfsuite"}, "leave out --engine"),
        ({"sources": [big] * 11}, "give 10 at most"),
        ({"sources": [[marked("Nothing.")]]}, "source 1 has no mention"),
        ({"sources": two, "source_labels": ["X=Gene,Drug"]}, "cannot be merged"),
        ({"sources": [corpus(1, 9), SOURCE], "source_labels": ["Drug"]}, "names a type of source 2"),
        ({"sources": SOURCE, "prior": "daume"}, "100 is the limit"),
    ]:
        with pytest.raises(OptionError, match=re.escape(message)):
            Tagger.train(FEW, **options)
