// The number of papers about a gene in each year.
// $gene: gene
MATCH (p:Paper)-[:MENTIONS]->(:Gene {id: $gene})
WITH DISTINCT p
RETURN p.year AS year, count(p) AS papers
ORDER BY year
