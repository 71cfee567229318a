// How an author connects to a gene: by an own paper, a citation, a coauthor or a co-mentioned gene.
// $author: author
// $gene: gene
MATCH (:Author {id: $author})-[:WROTE]->(p:Paper)-[:MENTIONS]->(:Gene {id: $gene})
WITH DISTINCT p
RETURN 'own paper' AS route, p.id AS own_paper, '' AS via, p.id AS gene_paper
ORDER BY own_paper;

MATCH (:Author {id: $author})-[:WROTE]->(p:Paper)-[:CITES]-(q:Paper)-[:MENTIONS]->(:Gene {id: $gene})
WITH DISTINCT p, q
RETURN 'citation' AS route, p.id AS own_paper, '' AS via, q.id AS gene_paper
ORDER BY own_paper, gene_paper;

MATCH (a:Author {id: $author})-[:WROTE]->(p:Paper)<-[:WROTE]-(b:Author)
WHERE a <> b
WITH a, b, min(p.id) AS own_paper
MATCH (b)-[:WROTE]->(q:Paper)-[:MENTIONS]->(:Gene {id: $gene})
WHERE NOT EXISTS { MATCH (a)-[:WROTE]->(q) }
WITH b, own_paper, min(q.id) AS gene_paper
RETURN 'coauthor' AS route, own_paper, b.name AS via, gene_paper
ORDER BY via, own_paper, gene_paper;

MATCH (a:Author {id: $author})-[:WROTE]->(p:Paper)-[:MENTIONS]->(known:Gene)
WHERE known.id <> $gene
WITH a, known, min(p.id) AS own_paper
MATCH (known)<-[:MENTIONS]-(q:Paper)-[:MENTIONS]->(:Gene {id: $gene})
WHERE NOT EXISTS { MATCH (a)-[:WROTE]->(q) }
WITH known, own_paper, min(q.id) AS gene_paper
RETURN 'co-mentioned gene' AS route, own_paper, known.symbol AS via, gene_paper
ORDER BY via, own_paper, gene_paper
