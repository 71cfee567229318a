import pytest

from citewalk.ner.genes.namings import NameFinder
from citewalk.text.document import Document, joined
from citewalk.text.tokens import Tokens
from tests.ner.linking.test_linker import link, symbols


def confidences(graph, text, sections=()):
    [paper] = graph.link([Document("draft", text, sections)], use_walks=False, min_confidence=0)
    return {gene.symbol: gene.confidence for gene in (*paper.genes, *paper.doubtful, *paper.other_species)}


def test_hide_later_keeps_later_papers_from_settling_a_name(bakery):
    draft = Document("draft", "POP91", authors=["Late L"], year=2003)
    papers = [next(bakery.link([draft], hide_later=hide_later)) for hide_later in (False, True)]
    assert [symbols(paper.genes) for paper in papers] == ["FIZ3", ""]


@pytest.mark.parametrize(
    ("text", "species"),
    [
        ("The pathogenic yeast Candida albicans needs FIZ1", "C. albicans"),
        ("The budding yeast Cryptococcus neoformans needs FIZ1", "Cryptococcus"),
        ("In fission yeast, Fiz1p is needed. We grew the yeast at 25 C.", "S. pombe"),
        ("Mice are small. A yeast two-hybrid screen found FIZ1.", "mouse"),
        ("A human homolog of FIZ1", "human"),
        ("FIZ1 is high in breast cancer", "human"),
        ("FIZ1 is in humans, mice, yeast and flies", "Drosophila human mouse"),
    ],
)
def test_a_paper_on_other_species_has_no_found_genes(bakery, text, species):
    paper = link(bakery, text + ". So Fiz1p it is" * 20, "Bubble B")
    assert not paper.genes
    assert [(gene.symbol, " ".join(gene.species)) for gene in paper.doubtful] == [("FIZ1", species)]


@pytest.mark.parametrize(
    ("higher", "lower", "gene"),
    [
        ("In mice, we saw FIZ1", "In mice, we saw BUB91", "FIZ1"),
        ("In mice, we saw FIZ1", "mouse BUB91", "FIZ1"),
        ("FIZ1 promoter", "BUB91 promoter", "FIZ1"),
        ("flakease and FIZ1", "flakease and OAT2", "OAT1"),
    ],
    ids=["paper on others", "other species", "in passing", "describes another"],
)
def test_doubts_lower_a_confidence(bakery, higher, lower, gene):
    assert 0.5 > confidences(bakery, higher)[gene] > confidences(bakery, lower)[gene]


def test_a_name_that_more_descriptions_use_counts_less(bakery):
    found = confidences(bakery, "crumbase and flakease")
    assert found["HIS8"] > found["OAT1"]


@pytest.mark.parametrize(
    "text",
    [
        "Strain ZZ1 (MATa fiz1Δ1 fiz2Δ0 lof1-52)",
        "zzz9::FIZ1",
        "a His8 affinity tag",
        "His8-Zzz9",
        "the FIZ1 promoter",
        "a FIZ1-like kinase",
    ],
)
def test_markers_tags_and_promoters_are_doubtful_and_start_no_walk(bakery, text):
    assert 0 < max(confidences(bakery, f"{text}. " * 30).values()) < 0.5
    assert not link(bakery, text).suggested


def test_a_disrupted_gene_and_a_gene_named_in_its_own_right_are_found(bakery):
    assert symbols(link(bakery, "fiz1::LOF1 cells. FIZ3 binds the FIZ3 promoter.").genes) == "FIZ1 FIZ3"


def test_the_body_of_a_full_text_needs_many_mentions(bakery):
    parts = [("abstract", "On FIZ1."), ("body", "We saw LOF1. " + "We saw FIZ3. " * 10), ("caption", "Lof2p")]
    found = confidences(bakery, *joined(parts))
    assert found["FIZ1"] > found["FIZ3"] > 0.5 > found["LOF2"] > found["LOF1"]


def test_the_members_of_a_range_stay_below_its_first_gene(bakery):
    first, *implied = link(bakery, "FIZ1-3 and FIZ1-3").genes
    assert (first.symbol, symbols(implied)) == ("FIZ1", "FIZ2 FIZ3")
    assert max(gene.confidence for gene in implied) < 0.65


def test_a_list_names_each_member_once(bakery):
    """Or the work on the list's span would be quadratic."""
    [found] = NameFinder(bakery.expectations(False).names, ()).find(Tokens.of([Document("", "Fiz1" + "/3" * 2_000)]))
    assert [naming.name.text for naming in found.namings] == ["fiz1", "fiz3"]
