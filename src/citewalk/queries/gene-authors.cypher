// The authors who have written about a gene, by number of papers.
// $gene: gene
MATCH (a:Author)-[:WROTE]->(p:Paper)-[:MENTIONS]->(:Gene {id: $gene})
WITH DISTINCT a, p
RETURN a.id AS author_id, a.name AS name, count(p) AS papers, min(p.year) AS first_year, max(p.year) AS last_year
ORDER BY papers DESC, author_id
