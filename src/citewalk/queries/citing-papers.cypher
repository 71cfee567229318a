// The papers that cite a paper, newest first.
// $paper: paper
MATCH (p:Paper)-[:CITES]->(:Paper {id: $paper})
RETURN p.id AS paper_id, p.year AS year, p.title AS title
ORDER BY coalesce(year, 0) DESC, paper_id
