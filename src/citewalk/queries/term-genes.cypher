// The genes annotated with a GO term or with any term below it.
// $term: term
MATCH (:Term {id: $term})<-[:IS_A|PART_OF*0..30]-(t:Term)
WITH DISTINCT t
MATCH (g:Gene)-[r:ANNOTATED_WITH]->(t)
RETURN g.id AS gene_id, g.symbol AS symbol, min(r.year) AS first_year, count(r) AS annotations
ORDER BY symbol, gene_id
