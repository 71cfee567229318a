from types import SimpleNamespace

import pytest

import citewalk
from citewalk.ner.linking import linker
from citewalk.text.document import Document, Mention, joined
from tests.builders import article, contents, feature, gene_id, pubmed, write


def link(graph, text, *authors, tagger=None, **options):
    [paper] = graph.link([Document("draft", text, authors=authors)], tagger, **options)
    return paper


def symbols(genes):
    return " ".join(sorted(gene.symbol for gene in genes))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((name, "FIZ1") for name in ["FIZ1", "Fiz1p", "fiz1", "yzz001w", "Yzz001wp", "BUB91", "Bub91p"]),
        *((name, "FIZ1") for name in ["fiz1Δ", "Δfiz1", "fiz1∆", "fiz1Delta", "fiz1ts", "Fiz1K22A", "fiz1::KanMX"]),
        *((name, "FIZ1") for name in ["fiz1-3", "FIZ1-1", "FIZ1-9", "FIZ1-3 mutant", "ScFiz1", "yFiz1p", "Fiz1-GFP"]),
        *((name, "FIZ1") for name in ["bubble sensor FIZ1", "FIZ1, 2 and more", "FIZ1/9", "FIZ1-" + "9" * 5000]),
        *((name, "FIZ1 FIZ2 FIZ3") for name in ["FIZ1-3", "Fiz1\u20133p", "Fiz1/2/3", "Fiz1, -2, and -3"]),
        *((name, "CRU1A CRU1B") for name in ["CRU1A/B", "Cru1a/b", "CRU1A and B", "CRU1"]),
        *((name, "FIZ1 FIZ3") for name in ["Fiz1,3", "FIZ1 and 3", "the FIZ1-3 heterodimer"]),
        *((name, "FIZ1") for name in ["FIZ1 and 3 mM salt", "FIZ1 and 2 other genes", "FIZ1 or 2.5", "Fiz1/7"]),
        ("Fiz1, 2 and 3", "FIZ1 FIZ2 FIZ3"),
        ("FIZ3 and 2", "FIZ3"),
        *((name, "RYE4A RYE4B") for name in ["RYE4", "Rye4p", "rye4Δ"]),
        ("RYE4 and RYE4B", "RYE4B"),
        ("TNG5,7", "TNG5,7"),
        ("Tng5,7p", "TNG5,7"),
        ("goΔ", "GO"),
        *((name, "") for name in ["go", "Go", "FIZ11", "FIZ", "unFIZ1", "FIZ 1", "rap", ""]),
    ],
    ids=lambda text: text[:20],
)
def test_forms_of_names(bakery, text, expected):
    assert symbols(link(bakery, f"We saw {text} there.", use_walks=False).genes) == expected


def test_a_gene_comes_with_its_best_evidence(bakery):
    text, sections = joined([("title", "Foam"), ("abstract", "Is it BUB91? Loss of Fiz1p flattens ü. No more.")])
    _, paper = bakery.link([Document("other", "LOF1"), Document("draft", text, sections)])
    [gene] = paper.genes
    assert (paper.document, gene.gene_id, gene.mentions, gene.matched) == ("draft", gene_id(1), 2, "symbol, protein")
    assert (gene.name, text[gene.start : gene.end], gene.evidence) == ("Fiz1p", "Fiz1p", "Loss of Fiz1p flattens ü.")


def test_titles_and_repeats_raise_confidence_and_comparisons_lower_it(bakery):
    text, sections = joined([("title", "FIZ1"), ("abstract", "FIZ1, FIZ3, FIZ3, LOF1 and a LOF2-related gene")])
    [paper] = bakery.link([Document("", text, sections)], use_walks=False)
    assert [gene.symbol for gene in paper.genes] == ["FIZ1", "FIZ3", "LOF1", "LOF2"]
    assert len({gene.confidence for gene in paper.genes}) == 4


@pytest.mark.parametrize(
    ("text", "authors", "meant", "other"),
    [
        ("POP91", ["Bubble B"], "FIZ3", "LOF1"),
        ("POP91", ["Dough D"], "LOF1", "FIZ3"),
        ("POP91 and FIZ1", [], "FIZ3", "LOF1"),
        ("POP91 and LOF2", [], "LOF1", "FIZ3"),
        ("POP91 starts dough rising", [], "LOF1", "FIZ3"),
        ("FIZ2", [], "FIZ2", "LOF1"),
    ],
)
def test_an_ambiguous_name_is_settled_and_the_other_candidate_shown(bakery, text, authors, meant, other):
    [gene] = [gene for gene in link(bakery, text, *authors).genes if gene.start == 0]
    assert (gene.symbol, symbols(gene.alternatives)) == (meant, other)
    assert gene.alternatives[0].share < 0.2


def test_with_nothing_to_go_by_an_ambiguous_name_is_doubtful(bakery):
    paper = link(bakery, "POP91", "Nobody X")
    assert not paper.genes
    assert not paper.suggested
    assert paper.doubtful[0].alternatives[0].share == 0.5


def test_a_papers_own_links_do_not_settle_its_names(bakery):
    own, other = bakery.link([Document("", "POP91", authors=["Late L"], paper=paper) for paper in ("PMID:9", None)])
    assert (symbols(own.genes), symbols(own.suggested), symbols(other.genes)) == ("", "", "FIZ3")


@pytest.mark.parametrize(
    ("text", "author", "gene"),
    [("fizzin", "Bubble B", "FIZ1"), ("RAP", "Dough D", "LOF2"), ("Sourdough tangase", "Sour S", "TNG5,7")],
)
def test_words_count_only_where_the_graph_expects_the_gene(bakery, text, author, gene):
    stranger = "Sour S" if author != "Sour S" else "Dough D"
    assert [symbols(link(bakery, text, name).genes) for name in (author, stranger)] == [gene, ""]


def test_an_abbreviation_must_stand_for_the_gene(bakery):
    texts = ["A rising associated protein (RAP)", "A rye aroma panel (RAP)"]
    assert [symbols(link(bakery, text, "Dough D").genes) for text in texts] == ["LOF2", ""]


@pytest.mark.parametrize(
    ("text", "found", "foreign", "species"),
    [
        ("Yeast LOF1 resembles human FIZ1", "LOF1", "FIZ1", ["human"]),
        ("In yeast, human LOF2, FIZ3 and FIZ1 bind LOF1", "LOF1", "FIZ1 FIZ3 LOF2", ["human"]),
        ("hFiz1 and Lof1", "", "FIZ1", ["human"]),
        ("hFiz1 and ScLof1", "LOF1", "FIZ1", ["human"]),
        ("the S. pombe bubble protein Fiz1", "", "FIZ1", ["S. pombe"]),
        ("fission yeast fiz1", "", "FIZ1", ["S. pombe"]),
        ("the FIZ1 gene of Candida albicans", "", "FIZ1", ["C. albicans"]),
        ("Mouse FIZ1 is small. FIZ1 swells.", "", "FIZ1", ["mouse"]),
        ("In yeast FIZ1 swells, as does mouse FIZ1", "FIZ1", "", ["mouse"]),
        ("In yeast, a human homolog of FIZ1", "FIZ1", "", []),
        ("Unlike yeast, human cells lack FIZ1", "FIZ1", "", []),
        ("Candida glabrata FIZ1", "", "FIZ1", ["C. glabrata"]),
        ("Candida tropicalis FIZ1", "", "FIZ1", ["Candida"]),
        ("Saccharomyces paradoxus FIZ1", "", "FIZ1", ["S. paradoxus"]),
        ("Plasmodium falciparum FIZ1", "", "FIZ1", ["Plasmodium"]),
        ("In yeast and human Fiz1 extends life", "FIZ1", "", ["human"]),
        ("Unlike yeast, mouse and human cells have LOF1, and rat and fly Fiz1", "LOF1", "FIZ1", ["Drosophila", "rat"]),
        ("Fiz1 from E. coli lysates", "FIZ1", "", []),
        ("Fiz1 was expressed in E. coli", "FIZ1", "", []),
        ("rabbit polyclonal Fiz1 antibody", "FIZ1", "", []),
    ],
)
def test_names_of_other_species_are_flagged(bakery, text, found, foreign, species):
    paper = link(bakery, text)
    assert (symbols(paper.genes), symbols(paper.other_species)) == (found, foreign)
    assert [gene.species for gene in (*paper.genes, *paper.other_species) if gene.symbol == "FIZ1"] == [species]


def test_suggestions_are_genes_that_the_text_does_not_name(bakery):
    assert symbols(link(bakery, "FIZ1").suggested) == "FIZ2 FIZ3"
    assert symbols(link(bakery, "Nothing", "Bubble B", suggestions=1).suggested) == "FIZ3"
    assert not link(bakery, "FIZ1", "Bubble B", use_walks=False).suggested


def test_a_tagger_casts_doubt_on_words_and_finds_unknown_names(bakery):
    mentions = [Mention(0, 5, "Gene"), Mention(7, 11, "Gene"), Mention(21, 25, "cell_line")]
    tagger = SimpleNamespace(tag=lambda documents, **_: (one._replace(mentions=mentions) for one in documents))
    plain, tagged = (link(bakery, "Woof7, LOF1, RAP and HeLa", tagger=one) for one in (None, tagger))
    assert (symbols(plain.genes), symbols(tagged.genes)) == ("LOF1 LOF2", "LOF1")
    assert (plain.unknown_names, tagged.unknown_names) == ([], ["Woof7"])


def test_batches_change_nothing_report_progress_and_write_nothing(bakery, bakery_db, monkeypatch):
    documents = [Document(str(n), text, authors=["Dough D"]) for n, text in enumerate(["POP91", "", "FIZ1-3"] * 2)]
    before, expected, shares = contents(bakery), list(bakery.link(documents)), []
    monkeypatch.setattr(linker, "_DOCUMENTS_A_BATCH", 2)
    with citewalk.open(bakery_db, progress=lambda stage, share: shares.append(share)) as graph:
        assert list(graph.link(documents)) == expected
        assert contents(graph) == before
    assert shares == [0, 1 / 3, 2 / 3]


def test_bad_options_and_graphs_without_genes_or_text_are_refused(bakery, new_db, tmp_path):
    for options in ({"min_confidence": 2}, {"suggestions": -1}):
        with pytest.raises(citewalk.OptionError, match="give 0 to"):
            bakery.link([], **options)
    with citewalk.open(new_db("embedded")) as graph:
        graph.ingest(write(tmp_path, pubmed(article(1))))
        with pytest.raises(citewalk.StoreError, match="no genes to link to"):
            graph.link([])
        with pytest.raises(citewalk.StoreError, match="no paper in the graph has a title or an abstract"):
            graph.labelled_abstracts()
        graph.ingest(write(tmp_path, feature(1), pubmed(article(2, title="On GEN1"))))
        assert symbols(link(graph, "Gen1p").genes) == "GEN1"
        with pytest.raises(citewalk.StoreError, match="no abstract in the graph names a gene that is curated"):
            graph.labelled_abstracts()


def test_abstracts_are_labelled_without_the_sentences_in_doubt(bakery):
    [document] = bakery.labelled_abstracts()
    assert document.text == "On FIZ3\nYeast Pop91 binds Fiz1p and Cru1a/b. It is calm. So FIZ3 is key."
    assert list(map(document.text_of, document.mentions)) == ["FIZ3", "Pop91", "Fiz1p", "Cru1a/b", "FIZ3"]
    assert [(part.kind, document.text_of(part)[-4:]) for part in document.sections] == [
        ("title", "FIZ3"),
        ("abstract", "key."),
    ]
    assert (document.paper, document.authors) == ("PMID:9", ["Late L"])


def test_a_drafts_seeds_are_its_genes_that_have_links(bakery):
    with pytest.warns(citewalk.CitewalkWarning, match="no links to walk: NEW1"):
        seeds = bakery.draft_genes([Document("", "Fiz1p, Fiz1p, NEW1, LOF2 in yeast")])
    assert list(seeds) == ["FIZ1", "LOF2"]
    with pytest.warns(citewalk.CitewalkWarning, match="FIZ1"):
        assert bakery.draft_genes([Document("", "FIZ1")], before=1990) == {}
    with pytest.raises(citewalk.UnknownNameError, match="names no gene"):
        bakery.draft_genes([Document("", "Bread")])


def test_a_drafts_genes_of_other_species_are_reported(bakery):
    with pytest.warns(citewalk.CitewalkWarning, match=r"other species: FIZ3 \(human\)"):
        assert list(bakery.draft_genes([Document("", "Yeast FIZ1 binds human FIZ3")])) == ["FIZ1"]
    with pytest.raises(citewalk.UnknownNameError, match=r"only those of other species: FIZ3 \(human\)"):
        bakery.draft_genes([Document("", "Human FIZ3 binds DNA.")])


def test_a_symbol_that_is_a_plain_word_names_a_gene_only_as_a_mutant(new_db, tmp_path):
    with citewalk.open(new_db("embedded")) as flies:
        flies.ingest(write(tmp_path, "symbol,taxon\nfor,7227\na,7227\nin,7227\nwg,7227\n"))
        assert symbols(link(flies, "A test for wg in a wing, and for wg in forΔ and forΔ flies.").genes) == "for wg"
        assert symbols(link(flies, "A test for wg in a wing, and for wg in a leg.").genes) == "wg"
