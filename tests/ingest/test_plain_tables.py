"""Users' own tables of genes, and of links between papers and genes."""

import pytest

from citewalk import InputFileError
from citewalk.ingest import gene_table, link_table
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


@pytest.mark.parametrize(
    "text",
    [
        'ID,pmid,gene,aliases\n1,10,"GEN1, GEN2",OLD1\n',
        "PMID,Gene,Gene\n10,GEN1,GEN2\n",
        "Gene 1,Gene 2,Gene 3,PMID\nGEN1,,GEN2,10\nGene 1,Gene 2,Gene 3,PMID\n",
        'PMID,Symbol A,Symbol B,Gene name\n10,GEN1,GEN2,"one, two and a third"\n',
        "PMID,Gene,ORF\n10,GEN1; GEN2,GEN1\n",
        "Reference,Gene,Status,Confidence\n10,GEN1 GEN2,checked,high\n",
    ],
)
def test_every_gene_of_a_row_is_linked(read, text):
    assert links(read, text) == [("PMID:10", "GEN1"), ("PMID:10", "GEN2")]


def test_an_unread_column_of_genes_is_reported(read):
    (reason,) = read("pmid,gene,Other genes\n1,GEN1,GEN2\n", "mentions")[1]
    assert "'Other genes'" in reason


def test_a_gene_may_be_named_like_a_numbered_heading(read):
    assert ids(read, "ORF\nORF1\ngene2\n") == ["GENE:ORF1", "GENE:gene2"]


@pytest.mark.parametrize(
    ("name", "taxon"),
    [
        ("Saccharomyces cerevisiae (strain ATCC 204508 / S288c) (Baker's yeast)", 559292),
        ("Homo sapiens (Human)", 9606),
        ("Schizosaccharomyces pombe 972h-", 4896),
    ],
)
def test_organisms_as_databases_spell_them(read, name, taxon):
    assert read(f"pmid,gene,organism\n1,GEN1,{name}\n", "mentions")[0][0]["taxon"] == taxon


@pytest.mark.parametrize(
    ("header", "row", "source"),
    [
        ("No.,PubMed,Gene,ORF,Note", "7,10,GEN1,,n", "link-table"),
        ("Year,PMID,Gene,ORF,Note", "2001,10,GEN1,,n", "link-table"),
        ("PMID,Year,Gene,ORF,Note", "10,2001,GEN1,,n", "link-table"),
        ("PMID,Citation,Gene,ORF,Topic", "10,Ode A,GEN1,,n", "sgd-literature"),
    ],
)
def test_six_columns_that_end_in_an_sgd_id_follow_their_headings(read, header, row, source):
    found, _ = read(f"{header},SGDID\n{row},S000000002\n{row},\n", "mentions")
    assert [(link["paper"], link["gene"], link["source"]) for link in found] == [
        ("PMID:10", gene, source) for gene in ("SGD:S000000002", "GEN1")
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((f"pmid\tgene\n1\tGEN1\n2\t{date}\n", "line 3: .* into the date") for date in ("1-Oct", "2026-10-01", 46296)),
        ("symbol,taxon\n01.10.2026,9\n", "line 2: .* into the date"),
        ("pmid,gene\n1.23E+07,GEN1\n", "line 2: .* rounded"),
        ("pmid,gene\n1,ADE5,7\n", "line 2: .* put quotes"),
        ('pmid,gene\n1,"GEN1\n2,GEN2\n', "line 2: .* close each quoted cell"),
        ("id,symbol,taxon\n1,ABC1,9606\n1,ABC1,10090\n", "line 3: .* an id of its own"),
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
    [
        ("PMID,Genes studied\n1,A\n", "none of genes; .* pmid, pmcid or doi"),
        ("PMID,Title,Authors,DOI\n1,T,Ode A,\n", "citewalk fetch pmids"),
        ("source,gene\n1,A\n", "column of papers"),
        ("101\tGEN1\n102\tGEN2\n", "known headings; .* pmid, pmcid or doi"),
        ("pmid,gene\n,\n", "nothing is listed"),
        ("symbol,aliases\n", "nothing is listed"),
    ],
)
def test_a_near_miss_is_told_what_it_lacks(read, text, cause):
    with pytest.raises(InputFileError, match=cause):
        read(text, "mentions")
