// A paper's byline, as printed.
// $paper: paper
MATCH (a:Author)-[w:WROTE]->(:Paper {id: $paper})
RETURN w.position AS position, a.id AS author_id, w.name AS name, w.forenames AS forenames, w.orcid AS orcid
ORDER BY position
