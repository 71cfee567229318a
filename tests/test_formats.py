"""Every real sample file is read with the values that SOURCES.md gives for it, or is refused with its cause."""

import re

import polars as pl
import pytest

import citewalk
from citewalk.graph.derive import Derivation
from citewalk.ingest.files import read_files
from tests.builders import rows
from tests.graph.rivals import records_of

AUTHORS, REFERENCES = pl.col("authors").list, pl.col("references").list
CITED = REFERENCES.len() + pl.col("references_without_id")
FEATURES = {
    "CollectiveName": AUTHORS.eval(pl.element().struct["is_group"]).list.any(),
    "Suffix": AUTHORS.eval(pl.element().struct["suffix"].is_not_null()).list.any(),
    "ORCID": AUTHORS.eval(pl.element().struct["orcid"].is_not_null()).list.any(),
    "no-authors": AUTHORS.len() == 0,
    "book": pl.col("journal").is_null(),
    "retracted": pl.col("retracted"),
    "retraction-notice": pl.col("retracts").list.len() > 0,
    "version>1": pl.col("version") > 1,
}
# SOURCES.md counts elements. Here each file was looked into, to see why the right value is another.
OTHERWISE = {
    "PMC2674676.xml.gz": {"references": 32, "by_pmid": 24},  # two papers are listed twice
    "PMC3747765.nxml.gz": {"references": 0, "by_pmid": 0},  # they belong to its sub-articles
    "journal.ppat.1005207.xml": {"by_pmid": 1},  # in an object-id
    "MedlineImporterTestBookArticleSet.xml": {"undated": 1},  # one book has no PubDate
    "efetch-32025781.xml": {"no-authors": 1},  # its AuthorList is empty
    "rare-cases-pubmed21n1298.xml.gz": {"ORCID": 43},  # seven records have only one that is too short
    "timing-baseline-pubmed20n0014-first5000.xml.gz": {"Suffix": 192},  # one is that of the paper's subject
    "timing-update-pubmed21n1298-first4000.xml.gz": {"Suffix": 38},  # one is blank
}
# SOURCES.md gives no number for some of these tables, and counts NCBI's placeholders in others.
TABLES = {
    "gene_literature.one-row.tab": ("mentions", 1),
    "Saccharomyces_cerevisiae.gene_info.gz": ("genes", 6_477),
    "gene_info.biggersample.gz": ("genes", 1_961),
    "gene_info.human.sample": ("genes", 51),
    "gene2pubmed.intermine": ("mentions", 32),
    "EntrezGene_gene2pubmed": ("mentions", 2),
    "open_citation_collection.zip": ("citations", 100),
}
NOT_DATA = {".md5": "MD5 checksum", ".html": "HTML page", ".xml": "(ELink|EPost|ESearch|error) answer"}


def stated(said, label):
    """The number after a label, 1 for a label alone, and 0 for none."""
    found = re.search(rf"(?<=[ :]){re.escape(label)}(?: (\d+))?(?=[,.;]|$)", f" {said}")
    return int(found[1] or 1) if found else 0


def counted(said, noun):
    found = re.search(rf"([\d,]+) {noun}", said)
    return int(found[1].replace(",", "")) if found else 0


def passed_over(reading):
    return sum(skipped.count for skipped in reading.skipped if "header" not in skipped.reason)


def pubmed(said, reading, records):
    papers = records["papers"]
    found = {"records": len(papers) + passed_over(reading), "deleted": len(records["deletions"])}
    known = {"records": int(re.findall(r"(\d+) records?(?=[:,.]|$)", said)[-1]), "deleted": counted(said, "deleted")}
    found |= papers.select(**{label: test.sum() for label, test in FEATURES.items()}).row(0, named=True)
    known |= {label: stated(said, label) for label in FEATURES}
    found["citing"] = papers.select((CITED > 0).sum()).item()
    known["citing"] = stated(said, "ReferenceList") + stated(said, "Cites")
    found["undated"], known["undated"] = papers["year"].null_count(), 0
    return found, known


def jats(said, reading, records):
    papers = records["papers"]
    with_pmid = REFERENCES.eval(pl.element().struct["pmid"].is_not_null()).list.sum()
    found = papers.select(articles=pl.len(), references=CITED.sum(), by_pmid=with_pmid.sum()).row(0, named=True)
    known = {"articles": counted(said, "articles") or 1, "references": stated(said, "ref")}
    known["by_pmid"] = stated(said, "pub-id pmid")
    if len(papers) == 1:
        found["no PMID"], known["no PMID"] = papers["pmid"].null_count(), stated(said, "no own PMID")
    return found, known


def medline(said, reading, records):
    papers = records["papers"]
    found = papers.select(records=pl.len(), groups=FEATURES["CollectiveName"].any(), orcids=FEATURES["ORCID"].any())
    known = {"records": counted(said, "record"), "groups": "(CN)" in said, "orcids": "AUID" in said}
    return found.row(0, named=True), known


def gaf(said, reading, records):
    found = {"rows": sum(map(len, reading.batches["annotations"])) + passed_over(reading), "NOT": passed_over(reading)}
    return found, {"rows": counted(said, "rows"), "NOT": counted(said, "NOT")}


def obo(said, reading, records):
    terms = records["terms"]
    found = {"[Term]": len(terms) + passed_over(reading), "is_obsolete": terms["obsolete"].sum()}
    found |= {"alt_id": terms["alt_ids"].list.len().sum(), "replaced_by": terms["replaced_by"].list.len().sum()}
    return found, {label: stated(said, label) for label in found}


CHECKS = {"pubmed-xml": pubmed, "jats": jats, "pmc-package": jats, "medline": medline, "gaf": gaf, "obo": obo}


@pytest.fixture(scope="module")
def folder(shared_data):
    return shared_data / "formats"


@pytest.fixture(scope="module")
def files(folder):
    return sorted(path for path in folder.rglob("*") if path.is_file() and path.name != "SOURCES.md")


def is_data(path):
    return path.parent.name != "eutils" and path.suffix != ".md5"


def test_every_file_of_data_has_its_known_values(folder, files):
    cells = (line.split("|") for line in (folder / "SOURCES.md").read_text().splitlines() if line.startswith("|"))
    said = {row[1].strip(): row[-2].strip() for row in cells}
    found, known = {}, {}
    for path in filter(is_data, files):
        name, reading = path.name, read_files([path])
        if name in TABLES:
            table, known[name] = TABLES[name]
            found[name] = sum(map(len, reading.batches[table]))
        else:
            found[name], known[name] = CHECKS[path.parent.name](said[name], reading, records_of(reading))
            known[name] |= OTHERWISE.get(name, {})
    assert found == known
    assert found.keys() > {*TABLES, *OTHERWISE}


def test_every_other_file_is_refused_with_its_cause(files):
    others = [path for path in files if not is_data(path)]
    assert others
    for path in others:
        with pytest.raises(citewalk.InputFileError, match=NOT_DATA[path.suffix]):
            read_files([path])


def test_the_rare_cases_in_the_graph(folder):
    graph = Derivation()(records_of(read_files([folder / "pubmed-xml" / "rare-cases-pubmed21n1298.xml.gz"])))
    papers = rows(graph, "papers", "pmid", "retracted")
    assert len(papers) == 95 - 3 - 1 - 1  # three papers come in several versions
    assert [pmid for pmid, retracted in papers if retracted] == [27602157, 31031480, 32743968, 33104149]
    assert all(citing != cited for citing, cited in rows(graph, "citations", "src", "dst"))
    byline = [row[1:] for row in rows(graph, "authorships", "dst", "src", "orcid") if row[0] == "PMID:34095505"]
    orcids = [orcid for _, orcid in byline if orcid]
    assert len(set(orcids)) < len(orcids)
    assert len(dict(byline)) == len(byline)
