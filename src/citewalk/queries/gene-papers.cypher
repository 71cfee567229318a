// The papers about a gene, newest first.
// $gene: gene
MATCH (p:Paper)-[:MENTIONS]->(:Gene {id: $gene})
WITH DISTINCT p
RETURN p.id AS paper_id, p.year AS year, p.title AS title, p.retracted AS retracted
ORDER BY coalesce(year, 0) DESC, paper_id
