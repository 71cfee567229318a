"""How well a model predicts the genes that authors take up in a year (Arnold 2009, section 6.1.4)."""

from collections import defaultdict
from statistics import mean

import citewalk

TOP = 20


def new_genes(graph: citewalk.Graph, year: int) -> dict[str, set[str]]:
    """For each author with papers in the year and the one before, the genes first written about in the year."""
    active = graph.query("MATCH (a:Author)-[:WROTE]->(p:Paper {year: $year}) RETURN DISTINCT a.id", {"year": year - 1})
    first_mentions = graph.query(
        "MATCH (a:Author)-[:WROTE]->(p:Paper)-[:MENTIONS]->(g:Gene) "
        "WITH a.id AS author, g.id AS gene, min(p.year) AS first WHERE first = $year RETURN author, gene",
        {"year": year},
    )
    genes = defaultdict(set)
    for author, gene in first_mentions.rows:
        genes[author].add(gene)
    return {author: genes[author] for (author,) in active.rows if author in genes}


def accuracy_at_20(graph: citewalk.Graph, model: str, year: int, answers: dict[str, set[str]]) -> dict[str, float]:
    """Means over authors, in percent. Precision divides by 20, and AP by the smaller of 20 and the new genes."""
    hits = defaultdict(list)
    for row in graph.recommend_each(answers, model=model, before=year, top=TOP):
        if row.gene_id in answers[row.query]:
            hits[row.query].append(row.rank)
    measures = {
        "P": lambda ranks, wanted: len(ranks) / TOP,
        "R": lambda ranks, wanted: len(ranks) / wanted,
        "F1": lambda ranks, wanted: 2 * len(ranks) / (TOP + wanted),
        "MAP": lambda ranks, wanted: sum(found / rank for found, rank in enumerate(ranks, 1)) / min(TOP, wanted),
    }
    return {
        name: 100 * mean(measure(hits[author], len(genes)) for author, genes in answers.items())
        for name, measure in measures.items()
    }
