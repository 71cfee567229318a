import io

import pytest

from citewalk import InputFileError
from citewalk.ingest import gene2pubmed, ncbi_tables
from citewalk.ingest.records import FormatError, Mention, Selection, Skip

OLD_HEADER = "#Format: tax_id GeneID PubMed_ID (tab is used as a separator)\n"


def row(gene, symbol, taxon=559292, locus="-", synonyms="-", references="-", columns=16):
    cells = [taxon, gene, symbol, locus, synonyms, references, "I", "-", "made up", "protein-coding", *"----"]
    return "\t".join(map(str, [*cells, 20240229, "-"][:columns])) + "\n"


@pytest.mark.parametrize("header", ["", "#tax_id\tGeneID\tSymbol\n", "# a note\ntax_id\tGeneID\tSymbol\n"])
@pytest.mark.parametrize("columns", [14, 15, 16])
def test_gene_info_of_any_age(read, header, columns):
    text = row(7, "GEN1", locus="YZZ001W", synonyms="OLD1|OLD2", references="SGD:S000000001", columns=columns)
    (gene,), _ = read(header + text, "genes")
    assert (gene["id"], gene["symbol"], gene["systematic_name"]) == ("NCBIGene:7", "GEN1", "YZZ001W")
    assert (gene["aliases"], gene["secondary_ids"]) == (["OLD1", "OLD2"], ["SGD:S000000001"])
    assert gene["revised"] == (20240229 if columns > 14 else None)


def test_other_databases_ids_are_spelled_as_in_a_gaf(read):
    references = "FLYBASE:FBgn0000001|AllianceGenome:FB:FBgn0000001|MGI:MGI:5|MIM:6|HGNC:HGNC:7|WormBase:WBGene8"
    text = row(1, "Dmel_CG1", 7227, "Dmel_CG1", references=references) + row(2, "abc1", 4896, "SPOM_SPAC1.01c")
    (fly, pombe), _ = read(text, "genes")
    assert fly["secondary_ids"] == ["FB:FBGN0000001", "MGI:5", "HGNC:7", "WB:WBGENE8"]
    assert (fly["symbol"], fly["systematic_name"], fly["aliases"]) == ("CG1", "CG1", ["Dmel_CG1"])
    assert pombe["secondary_ids"] == ["POMBASE:SPAC1.01C"]


def test_placeholders_and_other_yeast_strains_are_skipped(read):
    genes, skipped = read(row(1, "NEWENTRY") + row(2, "cox1", 4932) + row(3, "COX1"), "genes")
    assert [gene["id"] for gene in genes] == ["NCBIGene:3"]
    assert [("NEWENTRY" in reason, "4932" in reason) for reason in skipped] == [(True, False), (False, True)]


@pytest.mark.parametrize("header", ["", "#tax_id\tGeneID\tPubMed_ID\n", OLD_HEADER])
def test_gene2pubmed(read, header):
    links, _ = read(header + "9\t1\t10\n9\t2\t10\n9\t2\t11\n4932\t3\t12\n", "mentions")
    assert [tuple(link.values())[:3] for link in links] == [
        (f"PMID:{paper}", f"NCBIGene:{gene}", 9) for gene, paper in ((1, 10), (2, 10), (2, 11))
    ]


@pytest.mark.parametrize(
    "text",
    [
        "1,234,567\n",
        "12345678\t12345679\t12345680\n",
        "2001\t5\t7\n2002\t6\t8\n2003\t7\t9\n",
        "1000001\t5\t9606\n1000001\t6\t9606\n1000002\t7\t9606\n1000002\t8\t9606\n",
        "year\tlab\tpapers\n2001\t5\t7\n2001\t6\t8\n",
    ],
)
def test_other_columns_of_numbers_are_not_gene2pubmed(text):
    assert not gene2pubmed.recognises(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (row(1, "A") + row(2, "1-Oct"), "line 2: a spreadsheet has turned"),
        (row(1, "A") + row(2, "B")[:20], "line 2: this row has . columns"),
        (OLD_HEADER + "9\t1\t1.2E+07\n", "line 2: '1.2E.07' is not a PMID"),
    ],
)
def test_a_bad_row_is_named(read, text, cause):
    with pytest.raises(InputFileError, match=cause):
        read(text, "genes")


def test_a_taxon_is_found_anywhere_among_all_species(monkeypatch):
    others = "".join(f"{taxon}\t559292\t1\n" * 8_000 for taxon in range(55920, 55932))
    text = f"{OLD_HEADER}{others}559292\t1\t2\n{others}{others}559292\t3\t4"

    def items(*taxa):
        return list(gene2pubmed.read(io.BytesIO(text.encode()), text[:999], Selection(frozenset(taxa))))

    found = items(4932)
    assert [item for item in found if isinstance(item, Mention)] == [
        ("PMID:2", "NCBIGene:1", 559292),
        ("PMID:4", "NCBIGene:3", 559292),
    ]
    assert sum(item.times for item in found if isinstance(item, Skip)) == 3 * 96_000
    monkeypatch.setattr(ncbi_tables, "MOST_ROWS", 1_000)
    with pytest.raises(FormatError, match=r"over 1,000 rows.*--taxon"):
        items()


@pytest.mark.parametrize(
    ("name", "table", "rows"),
    [
        ("Saccharomyces_cerevisiae.gene_info.gz", "genes", 6_477),
        ("gene_info.biggersample.gz", "genes", 1_961),
        ("gene_info.human.sample", "genes", 51),
        ("gene2pubmed.intermine", "mentions", 32),
        ("EntrezGene_gene2pubmed", "mentions", 2),
    ],
)
def test_real_files(read, shared_data, name, table, rows):
    assert len(read(shared_data / "formats" / "ncbi-gene" / name, table)[0]) == rows
