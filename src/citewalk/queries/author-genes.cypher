// The genes that an author has written about, by number of papers.
// $author: author
MATCH (:Author {id: $author})-[:WROTE]->(p:Paper)-[:MENTIONS]->(g:Gene)
WITH DISTINCT g, p
RETURN g.id AS gene_id, g.symbol AS symbol, count(p) AS papers, min(p.year) AS first_year, max(p.year) AS last_year
ORDER BY papers DESC, symbol, gene_id
