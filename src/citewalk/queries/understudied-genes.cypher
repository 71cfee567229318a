// The genes with the fewest papers, leaving out ORFs that SGD calls dubious.
// $max_papers: number = 2
MATCH (g:Gene)
WHERE g.id CONTAINS ':' AND NOT coalesce(g.description, '') STARTS WITH 'Dubious'
OPTIONAL MATCH (p:Paper)-[:MENTIONS]->(g)
WITH g, count(DISTINCT p.id) AS papers
WHERE papers <= $max_papers
RETURN g.id AS gene_id, g.symbol AS symbol, g.feature_type AS feature_type, papers, g.description AS description
ORDER BY papers, symbol, gene_id
