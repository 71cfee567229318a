// The genes that a paper is about.
// $paper: paper
MATCH (:Paper {id: $paper})-[:MENTIONS]->(g:Gene)
WITH DISTINCT g
RETURN g.id AS gene_id, g.symbol AS symbol, g.description AS description
ORDER BY symbol, gene_id
