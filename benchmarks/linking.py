"""Link the yeast network's abstracts to genes, score against their curated genes, and print docs/linking.md's tables.

The halves follow from a hash of the PMID. The rules were written on the development half alone.
"""

import argparse
import hashlib
import re
import tempfile
import time
import warnings
from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import pairwise
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np

import citewalk
from benchmarks.timing import header, row

ABSTRACT_CORPORA = ("gnormplus", "bionlp13-pc", "bionlp11-epi", "jnlpba", "aimed")
SENTENCE_CORPORA = ("bc2gm", "bioinfer")
RESAMPLES = 10_000
BANDS = (0, 0.25, 0.5, 0.7, 0.85, 1)
TIMED = 5_000
SYSTEMS = {
    "the lookup": "Lookup of symbols, systematic names, aliases and protein forms, in any case",
    "the stricter lookup": "The same, with symbols before aliases and without ambiguous aliases",
    "`--no-walks`": "Linker with `--no-walks`",
    "Linker": "Linker",
    "Tagger": "Linker with a tagger trained on BC2GM",
}

Genes = dict[str, set[str]]
"""Gene ids by paper."""


def is_test(paper: str) -> bool:
    return hashlib.sha256(paper.removeprefix("PMID:").encode()).digest()[0] % 2 == 1


def curated_genes(graph: citewalk.Graph) -> Genes:
    genes = defaultdict(set)
    for paper, gene in graph.query("MATCH (p:Paper)-[:MENTIONS]->(g:Gene) RETURN p.id, g.id").rows:
        genes[paper].add(gene)
    return dict(genes)


def held_by(corpora: Iterable[str], data: Path, papers: Container[str]) -> dict[str, list[citewalk.Document]]:
    held = defaultdict(list)
    with warnings.catch_warnings(action="ignore", category=citewalk.CitewalkWarning):  # about labels, unused here
        for document in citewalk.read_documents([data / "corpora" / name for name in corpora]):
            if document.paper in papers:
                held[document.paper].append(document)
    return held


def loose_sentences(graph: citewalk.Graph, data: Path) -> list[citewalk.Document]:
    """More development text: the few sentences that the corpora hold of other papers, joined for each paper."""
    others = curated_genes(graph).keys() - {document.id for document in graph.documents()}
    return [
        citewalk.Document(paper, " ".join(part.text for part in parts), paper=paper)
        for paper, parts in held_by(SENTENCE_CORPORA, data, others).items()
    ]


def record(graph: citewalk.Graph, paper: str, document: citewalk.Document) -> str:
    """The paper as the graph has it, with its text and a later revision date."""
    title, abstract = (
        " ".join(document.text_of(part).strip() for part in document.sections if part.kind == kind)
        for kind in ("title", "abstract")
    )
    [[year]] = graph.query("MATCH (p:Paper {id: $id}) RETURN p.year", {"id": paper}).rows
    byline = "MATCH (a:Author)-[w:WROTE]->(:Paper {id: $id}) RETURN w.name ORDER BY w.position"
    names = (
        re.fullmatch(r"(.+?)(?: ([A-Z]+)(?: (\w+))?)?", name) for [name] in graph.query(byline, {"id": paper}).rows
    )
    authors = "".join(
        "<Author><LastName>{}</LastName><Initials>{}</Initials><Suffix>{}</Suffix></Author>".format(
            *map(escape, name.groups(""))
        )
        for name in names
    )
    references = "".join(
        f'<Reference><ArticleIdList><ArticleId IdType="pubmed">{cited}</ArticleId></ArticleIdList></Reference>'
        for [cited] in graph.query("MATCH (:Paper {id: $id})-[:CITES]->(c:Paper) RETURN c.pmid", {"id": paper}).rows
    )
    return (
        f'<PubmedArticle><MedlineCitation><PMID Version="1">{paper.removeprefix("PMID:")}</PMID>'
        "<DateRevised><Year>2020</Year><Month>1</Month><Day>1</Day></DateRevised>"
        f"<Article><Journal><JournalIssue><PubDate><Year>{year}</Year></PubDate></JournalIssue></Journal>"
        f"<ArticleTitle>{escape(title)}</ArticleTitle><Abstract><AbstractText>{escape(abstract)}</AbstractText>"
        f"</Abstract><AuthorList>{authors}</AuthorList></Article></MedlineCitation>"
        f"<PubmedData><ReferenceList>{references}</ReferenceList></PubmedData></PubmedArticle>\n"
    )


def load(graph: citewalk.Graph, data: Path, scratch: Path) -> None:
    """The yeast network, and the abstracts that the corpora hold for its papers."""
    graph.ingest(sorted((data / "yeast").glob("*.gz")))
    texts = {paper: parts[0] for paper, parts in held_by(ABSTRACT_CORPORA, data, curated_genes(graph)).items()}
    before, records = graph.stats(), "".join(record(graph, *item) for item in texts.items())
    (scratch / "abstracts.xml").write_text(f"<PubmedArticleSet>\n{records}</PubmedArticleSet>\n", "utf-8")
    graph.ingest(scratch / "abstracts.xml")
    assert graph.stats() == before, "the abstracts changed the network"


def train(graph: citewalk.Graph, data: Path, model: Path) -> None:
    """Without the sentences of the abstracts that are scored."""
    scored = {document.id for document in graph.documents()}
    sentences = citewalk.read_documents(data / "corpora" / "bc2gm" / "train")
    citewalk.Tagger.train((sentence for sentence in sentences if sentence.paper not in scored), out=model)


def look_up(graph: citewalk.Graph, documents: list[citewalk.Document], ambiguous: str) -> Genes:
    """The baseline, which shares no code with the linker: whole names in any case, with or without a protein's p.

    A name of several genes gives `all` of them, or only the one whose `symbol` or systematic name it is.
    """

    def words(text: str) -> tuple[str, ...]:
        return tuple(re.findall(r"[^\W_Δ]+|\S", text.replace("Δ", " ").lower()))

    own, aliased = defaultdict(set), defaultdict(set)
    cypher = "MATCH (g:Gene) RETURN g.id, g.symbol, g.systematic_name, g.aliases"
    for gene, symbol, systematic_name, aliases in graph.query(cypher).rows:
        for table, names in ((own, [symbol, systematic_name]), (aliased, aliases or [])):
            for name in filter(None, names):
                table[words(name)].add(gene)
                table[words(name + "p" * any(map(str.isdigit, name)))].add(gene)
    genes_of = {name: own.get(name, set()) | aliased.get(name, set()) for name in {*own, *aliased}}
    if ambiguous == "symbol":
        genes_of = {name: genes for name, genes in genes_of.items() if len(genes) == 1} | own
    found, longest = defaultdict(set), max(map(len, genes_of))
    for document in documents:
        text = words(document.text)
        for first in range(len(text)):
            for stop in range(first + 1, first + longest + 1):
                found[document.id] |= genes_of.get(text[first:stop], set())
    return found


def found_genes(papers: Iterable[citewalk.LinkedPaper]) -> Genes:
    return {paper.document: {gene.gene_id for gene in paper.genes} for paper in papers}


def measures(counts: np.ndarray) -> np.ndarray:
    """Precision, recall and F1 in percent, from counts of right, found and curated genes along the last axis."""
    right, found, curated = np.moveaxis(counts, -1, 0)
    return 100 * np.array([right / found, right / curated, 2 * right / (found + curated)])


def compare(systems: dict[str, Genes], curated: Genes, pairs: dict[str, tuple[str, str]], seed: int) -> None:
    counts = {
        name: np.array([(len(found[p] & genes), len(found[p]), len(genes)) for p, genes in curated.items()])
        for name, found in systems.items()
    }
    header("System", "Precision", "Recall", "F1")
    for name, table in counts.items():
        row(SYSTEMS[name], *(f"{value:.1f}" for value in measures(table.sum(axis=0))))
    draws = np.random.default_rng(seed).integers(len(curated), size=(RESAMPLES, len(curated)))
    header("Gain", "F1 (95% interval)")
    for label, (one, other) in pairs.items():
        gain = measures(counts[one].sum(axis=0))[2] - measures(counts[other].sum(axis=0))[2]
        gains = measures(counts[one][draws].sum(axis=1))[2] - measures(counts[other][draws].sum(axis=1))[2]
        row(label, "{:+.1f} ({:+.1f} to {:+.1f})".format(gain, *np.quantile(gains, [0.025, 0.975])))


def calibration(papers: list[citewalk.LinkedPaper], curated: Genes) -> None:
    links = [(g.confidence, g.gene_id in curated[p.document]) for p in papers for g in (*p.genes, *p.doubtful)]
    confidences, is_right = np.array(links).T
    header("Confidence", "Genes", "Mean confidence", "Curated")
    for low, high in pairwise(BANDS):
        if (band := (low <= confidences) & (confidences < high)).any():
            row(f"{low} to {high}", band.sum(), f"{confidences[band].mean():.2f}", f"{is_right[band].mean():.2f}")


def choices(papers: Iterable[citewalk.LinkedPaper], curated: Genes) -> str:
    """Of the names of several genes, where curators chose some of those and not all."""
    right = []
    for paper in papers:
        for gene in (*paper.genes, *paper.doubtful):
            chosen = [one.gene_id in curated[paper.document] for one in (gene, *gene.alternatives)]
            right += chosen[:1] if any(chosen) and not all(chosen) else []
    return f"{sum(right)} of {len(right)}"


def score(graph: citewalk.Graph, documents: list[citewalk.Document], model: Path | None, seed: int) -> None:
    everything = curated_genes(graph)
    curated = {document.id: everything[document.id] for document in documents}
    print(f"{len(documents)} papers with {sum(map(len, curated.values()))} curated links")
    linked = list(graph.link(documents, hide_later=True))
    lookups = {
        "the lookup": look_up(graph, documents, "all"),
        "the stricter lookup": look_up(graph, documents, "symbol"),
    }
    linkers = {"`--no-walks`": found_genes(graph.link(documents, use_walks=False)), "Linker": found_genes(linked)}
    pairs = {f"{one} over {other}": (one, other) for one in reversed(linkers) for other in lookups}
    pairs["Walks over no walks"] = ("Linker", "`--no-walks`")
    if model:
        linkers["Tagger"] = found_genes(graph.link(documents, citewalk.Tagger.load(model), hide_later=True))
        pairs["Tagger over no tagger"] = ("Tagger", "Linker")
    compare(lookups | linkers, curated, pairs, seed)
    header("Also counted", "Count")
    for walks, label in ((False, "Ambiguous names settled rightly, without walks"), (True, "The same with walks")):
        row(label, choices(graph.link(documents, hide_later=True, use_walks=walks, min_confidence=0), curated))
    suggested = [gene.gene_id in curated[paper.document] for paper in linked for gene in paper.suggested]
    row("Suggested genes that are curated", f"{sum(suggested):,} of {len(suggested):,}")
    calibration(linked, curated)


def time_batch(graph: citewalk.Graph, documents: list[citewalk.Document]) -> None:
    """New papers: these texts over again, under the bylines of the latest papers."""
    cypher = "MATCH (a:Author)-[:WROTE]->(p:Paper) WHERE p.year >= 2005 RETURN p.pmid, collect(a.name)"
    bylines = [names for _, names in sorted(graph.query(cypher).rows)[-TIMED:]]
    batch = [
        documents[place % len(documents)]._replace(id=str(place), paper=None, authors=names)
        for place, names in enumerate(bylines)
    ]
    start = time.perf_counter()
    count = sum(1 for _ in graph.link(batch))
    print(f"\nLinking {count:,} abstracts of new papers took {time.perf_counter() - start:.1f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds the folders yeast and corpora")
    texts = parser.add_mutually_exclusive_group()
    texts.add_argument("--sentences", action="store_true", help="score loose sentences, which are development text")
    texts.add_argument("--test", action="store_true", help="score the test half, not the development half")
    parser.add_argument("--model", type=Path, help="also link with this tagger, trained on BC2GM if it is not there")
    parser.add_argument("--db", type=Path, help="keep the graph here, and load it only once")
    parser.add_argument("--seed", type=int, default=2009, help="of the bootstrap")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        db = arguments.db or Path(folder) / "graph"
        is_new = not db.exists()
        with citewalk.open(db) as graph:
            if is_new:
                load(graph, arguments.data, Path(folder))
            if arguments.model and not arguments.model.exists():
                train(graph, arguments.data, arguments.model)
            if arguments.sentences:
                score(graph, loose_sentences(graph, arguments.data), arguments.model, arguments.seed)
            else:
                documents = [document for document in graph.documents() if is_test(document.id) == arguments.test]
                score(graph, documents, arguments.model, arguments.seed)
                time_batch(graph, documents)


if __name__ == "__main__":
    main()
