import pytest

import citewalk
from citewalk.graph.gene_lists import genes_meant
from tests.builders import article, feature, features, literature, pubmed, write


@pytest.fixture(scope="module")
def graph(new_db, tmp_path_factory):
    table = features([1, 2, 3]) + feature(4, "ARG5,6", "TWIN") + feature(5, "OCT1", "TWIN")
    with citewalk.open(new_db("embedded")) as opened:
        opened.ingest(write(tmp_path_factory.mktemp("genes"), table, pubmed(article(1)), literature((1, 1))))
        yield opened


def read(graph, tmp_path, text):
    return [name.upper() for name in graph.read_genes(*write(tmp_path, text))]


@pytest.mark.parametrize(
    "text",
    [
        "GEN1\nARG5,6\nGEN3\n",
        '\ufeffMy hits of 2026\r\n\r\nGene\r\ngen1\r\n,,\r\n"arg5,6"\r\n Gen3 \r\n',
        'score,gene,note\n0.5,GEN1,like GEN2\n1.5,"ARG5,6",\n2,GEN3,weak\n',
        "Suppressors of GEN2\ngene;score\nGEN1;0,5\nARG5,6;1,5\nGEN3;2\n",
        "1\tGEN1\n2\tARG5,6\n3\tGEN3\n",
        'GEN1, "ARG5,6", GEN3',
        "GEN1; ARG5,6\nGEN3",
        "GEN1 ARG5,6 GEN3",
        'gene;note\nGEN1;"like\nGEN2\nbut weak"\nARG5,6;\nGEN3;\n',
        "GEN2 screen 2026\nGEN1 1.0\nARG5,6 2.0\nGEN3\n",
        "Hits of the GEN2 screen\nGEN1 ARG5,6\nGEN3",
        "gene;score;note\nGEN1;1;\nARG5,6;2;GEN2\nGEN3;3;\n",
        "gene;WT;gen2;REP1\nGEN1;1;1;1\nARG5,6;2;2;2\nGEN3;3;3;3\n",
        "GEN2;query strain\ngene;score\nGEN1;NA\nARG5,6;2\nGEN3;3\n",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(graph, tmp_path, text):
    assert read(graph, tmp_path, text) == ["GEN1", "ARG5,6", "GEN3"]


@pytest.mark.parametrize("line", ["{}", "{},0.5"])
def test_a_gene_among_many_unknown_names_is_kept(graph, tmp_path, line):
    names = ["FOO91", "GEN1", "FOO92", "FOO93"]
    assert read(graph, tmp_path, "\n".join(map(line.format, names))) == names


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("GEN1\nGEN2, GEN3\nOCT1\nmystery\n", ["GEN1", "GEN2", "GEN3", "OCT1", "MYSTERY"]),
        ("GEN1 is weak\nGEN2/GEN3\nOCT1\n", ["GEN1 IS WEAK", "GEN2/GEN3", "OCT1"]),
        ("gene,note\nGEN1 or so,x\nOCT1,y\n", ["GEN1 OR SO", "OCT1"]),
        ("orf,name\nYZZ001W,GEN1\nYZZ002W,GEN2\nYZZ003W,OCT1\n", ["YZZ001W", "YZZ002W", "YZZ003W", "OCT1"]),
    ],
)
def test_no_entry_is_lost_unseen(graph, tmp_path, text, names):
    assert read(graph, tmp_path, text) == names


def test_a_second_name_may_follow_in_brackets(graph, tmp_path):
    text = "Hits (GEN3)\nGEN1 (YZZ001W)\nTWIN (YZZ005W)\nGEN2 (weak)\n"
    found = [genes_meant(graph._lookup(), name) for name in graph.read_genes(*write(tmp_path, text))]
    assert found == [graph._lookup().matches("genes", name) for name in ("GEN1", "OCT1", "GEN2")]


def test_a_mistyped_first_gene_is_no_header(graph, tmp_path):
    assert read(graph, tmp_path, "gene,score\nGEN 1,0.5\nGEN2,1\nTotal,1.5\n") == ["GEN 1", "GEN2"]


@pytest.mark.parametrize("date", ["1-Oct", "Oct-01", "2026-10-01", "01.10.2026", "10/1/2026", "1. Okt", "46296"])
def test_every_spelling_of_a_date_is_named_even_on_the_first_line(graph, tmp_path, date):
    only = citewalk.GeneFilter(candidates=graph.read_genes(*write(tmp_path, f"{date}\nGEN1\nGEN2\n")))
    with pytest.warns(citewalk.CitewalkWarning, match=f"'{date}' .a spreadsheet may have made a date"):
        graph.recommend_each([], only=only)


def test_a_mutant_names_its_gene(graph, tmp_path):
    for mutant in ("gen1Δ", "gen1∆0", "Δgen1", "gen1-4", "gen1::KanMX"):
        only = citewalk.GeneFilter(candidates=[*graph.read_genes(*write(tmp_path, f"Strain\n{mutant}\n")), None])
        assert [row.symbol for row in graph.recommend(newcomer=True, only=only)] == ["GEN1"]


def test_an_open_quote_swallows_no_gene(graph, tmp_path):
    with pytest.raises(citewalk.InputFileError, match="never closed"):
        read(graph, tmp_path, 'GEN1,"weak\nGEN2,strong\n')


def test_two_names_of_each_gene_are_fine_but_two_columns_of_genes_are_not(graph, tmp_path):
    text = "orf,name\nYZZ001W,GEN1\nYZZ005W,1-Oct\n,GEN2\nYZZ003W,GEN3\n"
    assert read(graph, tmp_path, text) == ["YZZ001W", "YZZ005W", "GEN2", "YZZ003W"]
    with pytest.raises(citewalk.InputFileError, match="'bait' and 'prey' name different genes"):
        read(graph, tmp_path, "bait,prey\nGEN1,GEN2\nGEN1,GEN3\n")
    with pytest.raises(citewalk.InputFileError, match="'hit' and 'partner' name different genes"):
        read(graph, tmp_path, "hit,partner,gen1\nGEN1,GEN2,1\nGEN1,GEN3,2\n")


@pytest.mark.parametrize("text", ["GEM9\nGEN1\n1-Oct\nTWIN\nGEN2\nGEN3\n", "GEM9,GEN1,1-Oct,TWIN"])
def test_what_is_left_out_is_named_with_its_cause(graph, tmp_path, text):
    only = citewalk.GeneFilter(candidates=graph.read_genes(*write(tmp_path, text)))
    with pytest.warns(citewalk.CitewalkWarning) as caught:
        graph.recommend_each([], only=only)
    for part in ("'GEM9' (unknown)", "'1-Oct' (a spreadsheet may", "'TWIN' (an alias of 2 genes)"):
        assert part in str(caught[0].message)


@pytest.mark.parametrize("text", ["", "TP53\nBRCA1\n", "GEN1".encode("utf-16")])
def test_a_file_without_genes_is_refused(graph, tmp_path, text):
    with pytest.raises(citewalk.InputFileError, match=r"no gene of the graph|UTF-8"):
        read(graph, tmp_path, text)
