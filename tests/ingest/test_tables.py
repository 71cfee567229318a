"""SGD's two tables and the GAF."""

import csv
import gzip
import io

import pytest

from tests.builders import annotation, feature, gene_id, literature

FEATURES = feature(1, "ADE5,7", "OLD1|a protein", description='says "hello", twice; really') + feature(
    2, "", description=""
)
LITERATURE = literature((10, 1), (11, 2))
GAF = annotation(1, 5, partners=gene_id(2)) + annotation(2, 6)


def resaved(text, separator):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(line.split("\t") for line in text.splitlines())
    return out.getvalue()


@pytest.mark.parametrize(("text", "table"), [(FEATURES, "genes"), (LITERATURE, "mentions"), (GAF, "annotations")])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: gzip.compress(text.encode()),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "My export\n\nid\tname\n" + text.replace("\n", "\n\t\t\n"),
        lambda text: text.replace("\t\n", "\n").rstrip("\n"),
        lambda text: text.replace("\n", "\t\t\n"),
        lambda text: text.replace("S0000", "s0000").replace("GO:", "go:").replace("SGD", "sgd"),
        lambda text: resaved(text, ","),
        lambda text: resaved(text, ";"),
        lambda text: resaved(text, "\t"),
    ],
)
def test_a_resaved_table_reads_as_the_clean_one(read, text, table, save):
    clean, _ = read(text, table)
    assert len(clean) == 2
    assert read(save(text), table)[0] == clean


def test_feature_values(read):
    first, second = read(FEATURES, "genes")[0]
    assert (first["id"], first["symbol"], first["aliases"]) == (gene_id(1), "ADE5,7", ["OLD1", "a protein"])
    assert first["description"] == 'says "hello", twice; really'
    assert (second["symbol"], second["description"]) == ("YZZ002W", None)


def test_parts_of_features_are_skipped_in_both_generations(read):
    own_id, parents_id = (feature(number, "", kind="CDS", name="", description="") for number in (9, 1))
    rows, skipped = read(own_id + feature(1) + parents_id, "genes")
    assert [(row["id"], row["feature_type"]) for row in rows] == [(gene_id(1), "ORF")]
    assert list(skipped.values()) == [2]


def test_literature_in_both_generations(read):
    newer = "PMID:10\tInvented\tGEN1\t\tReview\tSGD:S000000001\n\tA thesis\t\tYZZ001W\tReview\tSGD:S000000001\n"
    assert read(newer, "mentions") == (read(literature((10, 1)), "mentions")[0], {"the paper has no PMID": 1})


@pytest.mark.parametrize("qualifier", ["NOT", "not", "NOT|enables", "contributes_to|Not"])
def test_a_not_row_gives_no_record(read, qualifier):
    rows, skipped = read(annotation(1, 5, qualifier=qualifier, partners=gene_id(2)), "annotations")
    assert (rows, list(skipped.values())) == ([], [1])


def test_annotation_values(read):
    text = annotation(1, 5, 2003, f"{gene_id(2)},{gene_id(3)}|EC:1", "Annotates", reference="SGD_REF:S1|PMID:8")
    (row,), _ = read("!gaf-version: 2.2\n" + text, "annotations")
    assert row["with_from"] == [gene_id(2), gene_id(3), "EC:1"]
    assert (row["reference"], row["year"], row["relation"], row["taxon"]) == ("PMID:8", 2003, "annotates", 559292)


@pytest.mark.parametrize("columns", [15, 16])
def test_a_gaf_may_lack_its_last_optional_columns(read, columns):
    short = "".join("\t".join(line.split("\t")[:columns]) + "\n" for line in GAF.splitlines())
    assert read(short, "annotations") == read(GAF, "annotations")


@pytest.mark.parametrize("date", ["2000-01-31", "31/01/2000", "1/31/2000", "31 Jan 2000"])
def test_any_date_spelling_gives_the_year(read, date):
    assert read(annotation(1, 5).replace("20000131", date), "annotations")[0][0]["year"] == 2000


@pytest.mark.parametrize(
    ("name", "rows", "negated"),
    [
        ("truncated-pombase.gaf", 370, 0),
        ("test-qualifiers-2.2.gaf", 9, 2),
        ("test-uniprot.gaf", 232, 1),
        ("goa_yeast.gaf", 587, 0),
        ("mgi.gaf", 105, 0),
        ("goa_human_head_gaf22.gaf", 10, 0),
    ],
)
def test_real_gafs(read, shared_data, name, rows, negated):
    found, skipped = read(shared_data / "formats" / "gaf" / name, "annotations")
    assert (len(found), sum(skipped.values())) == (rows - negated, negated)
