// The genes that share papers with a gene, by number of papers.
// $gene: gene
MATCH (g:Gene {id: $gene})<-[:MENTIONS]-(p:Paper)-[:MENTIONS]->(other:Gene)
WHERE other <> g
WITH DISTINCT other, p
RETURN other.id AS gene_id, other.symbol AS symbol, count(p) AS papers
ORDER BY papers DESC, symbol, gene_id
