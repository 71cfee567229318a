// An author's papers, newest first, with their place in the byline.
// $author: author
MATCH (:Author {id: $author})-[w:WROTE]->(p:Paper)
RETURN p.id AS paper_id, p.year AS year, w.position AS position, p.title AS title, p.retracted AS retracted
ORDER BY coalesce(year, 0) DESC, paper_id
