// The papers that a paper cites, newest first.
// $paper: paper
MATCH (:Paper {id: $paper})-[:CITES]->(p:Paper)
RETURN p.id AS paper_id, p.year AS year, p.title AS title
ORDER BY coalesce(year, 0) DESC, paper_id
