// An author's coauthors, by number of joint papers.
// $author: author
MATCH (a:Author {id: $author})-[:WROTE]->(p:Paper)<-[:WROTE]-(b:Author)
WHERE a <> b
RETURN b.id AS author_id, b.name AS name, count(p) AS papers, min(p.year) AS first_year, max(p.year) AS last_year
ORDER BY papers DESC, author_id
