"""Users' own tables of genes, and of links between papers and genes."""

import pytest

from citewalk import InputFileError
from citewalk.ingest import gene_table, link_table
from citewalk.ingest.gene_headings import near_miss
from tests.builders import feature, literature

LINKS = [("PMID:1234567", "ADE5,7"), ("PMID:1234567", "GEN2"), ("PMID:20", "GEN2")]


def links(read, text):
    return [(row["paper"], row["gene"]) for row in read(text, "mentions")[0]]


def ids(read, text):
    return [row["id"] for row in read(text, "genes")[0]]


@pytest.mark.parametrize(
    "text",
    [
        "gene_id\tsymbol\taliases\tdescription\ttaxon\nx1\tADE5,7\tA1|B2\tmakes, things\t559292\n",
        "\ufeffGenes\r\n\r\nOrganism;Synonyms;Gene Symbol;ID;Name\r\n"
        'S. cerevisiae;"A1; B2";ADE5,7;X1;makes, things\r\n;;\r\n',
        '#id,name,alias,product,tax_id\nx1,"ADE5,7",A1,"makes,\nthings",4932.0\nx1,"ADE5,7",B2,NA,taxon:559292\nTotal,,,,2\n',
    ],
)
def test_a_gene_table_reads_the_same_however_it_was_saved(read, text):
    (gene,), _ = read(text, "genes")
    values = [gene[key] for key in ("id", "symbol", "aliases", "description", "taxon")]
    assert values == ["GENE:X1", "ADE5,7", ["A1", "B2"], "makes, things", 559292]


@pytest.mark.parametrize(
    ("heading", "cell", "expected"),
    [
        ("id", "s000000001", "SGD:S000000001"),
        ("GeneID", "855", "NCBIGene:855"),
        ("Entrez ID", "850,295", "NCBIGene:850295"),
        ("gene_id", "855", "GENE:855"),
        ("id", "MGI:MGI:5", "MGI:5"),
        ("id", "", "GENE:Abc1"),
    ],
)
def test_a_bare_id_gets_a_prefix(read, heading, cell, expected):
    assert ids(read, f"{heading}\tsymbol\n{cell}\tAbc1\n") == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "pmid\tgene\n1234567\tADE5,7\n1234567\tGEN2\n20\tGEN2\n",
        'My links\nGenes,Note,PubMed ID\n"ADE5,7, GEN2",x,"1,234,567"\n,,\nGEN2,,PMID: 20\n',
        "PMIDs;Symbol\n1234567.0;ADE5,7\nPMIDs;Symbol\n1234567, 20;GEN2\n",
        'id,doi,pmid,symbol,gene id\n1,10.1/a,1234567,X,"ADE5,7|GEN2"\n2,,20,GEN2,\n3,,,GEN3,\n',
    ],
)
def test_a_link_table_reads_the_same_however_it_was_saved(read, text):
    assert links(read, text) == LINKS


def test_papers_by_any_id(read):
    text = "pmcid,doi,entrez\n5,,855\n,https://doi.org/10.1/a; 10.1/b,856\n"
    assert links(read, text) == [
        ("PMC:PMC5", "NCBIGene:855"),
        ("DOI:10.1/a", "NCBIGene:856"),
        ("DOI:10.1/b", "NCBIGene:856"),
    ]


def test_a_gene_table_may_list_papers_too(read):
    text = "id,symbol,aliases,pmids\nx1,GEN1,OLD1,10|11\n"
    assert (ids(read, text), links(read, text)) == (["GENE:X1"], [("PMID:10", "GENE:X1"), ("PMID:11", "GENE:X1")])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((f"pmid\tgene\n1\tGEN1\n2\t{date}\n", "line 3: .* into the date") for date in ("1-Oct", "2026-10-01", 46296)),
        ("symbol,taxon\n01.10.2026,9\n", "line 2: .* into the date"),
        ("pmid,gene\n1.23E+07,GEN1\n", "line 2: .* rounded"),
        ("pmid,gene\n1,ADE5,7\n", "line 2: .* put quotes"),
        ('pmid,gene\n1,"GEN1\n2,GEN2\n', "line 2: .* close each quoted cell"),
        ("symbol,taxon\nABC1,9606\nABC1,10090\n", "line 3: .* an id of its own"),
        ("symbol,species\nABC1,unicorn\n", "line 2: 'unicorn' is not a taxon"),
        ("document\tstatus\tgene_id\tsymbol\tconfidence\nPMID:1\tfound\tSGD:S000000001\tGEN1\t0.9\n", "predictions"),
    ],
)
def test_what_would_be_misread_is_refused(read, text, cause):
    with pytest.raises(InputFileError, match=cause):
        read(text, "mentions")


def test_numbers_under_gene_are_ids_where_all_are(read):
    assert links(read, "pmid,gene\n1,46296\n1,31000\n") == [("PMID:1", "46296"), ("PMID:1", "31000")]


@pytest.mark.parametrize(
    "text",
    [
        "action,paper,name,person\nsplit,1,Ode A,ann\n",
        "citing,referenced\n1,2\n",
        "id,name\n1,Ode A\n",
        "query\trank\tgene_id\tsymbol\tscore\nOde A\t1\tSGD:S000000001\tGEN1\t0.1\n",
        "Notes\n\nGenes\nWe looked at many of them.\n",
        "source,gene\n1234567,GEN1\n",
    ],
)
def test_other_files_are_left_alone(text):
    assert not gene_table.recognises(text)
    assert not link_table.recognises(text)


def test_sgds_tables_and_a_users_are_told_apart_by_the_order_of_headings(read):
    own = "entrez\tsymbol\taliases\tproduct\ttaxon\tsgd id\n855\tGEN1\t\t\t\tS000000001\n"
    assert [(row["id"], row["secondary_ids"]) for row in read(own, "genes")[0]] == [
        ("NCBIGene:855", ["SGD:S000000001"])
    ]
    header = "PMID\tcitation\tgene name\tfeature\ttopic\tSGDID\n"
    assert read(header + literature((1, 1)), "mentions")[0][0]["source"] == "sgd-literature"
    header = "SGDID\ttype\tqualifier\tfeature name\tstandard name\talias\n"
    assert read(header + feature(1), "genes")[0][0]["source"] == "sgd-features"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("pmid,hit\n1,A\n", "none of genes"), ("source,gene\n1,A\n", "column of papers"), ("1,A\n2,B\n", "no known head")],
)
def test_a_near_miss_is_told_the_headings(text, cause):
    assert cause in near_miss(text)
    assert "pmid, pmcid or doi" in near_miss(text)
