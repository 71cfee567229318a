// A gene's GO annotations.
// $gene: gene
MATCH (:Gene {id: $gene})-[r:ANNOTATED_WITH]->(t:Term)
RETURN t.id AS term_id, t.namespace AS namespace, r.relation AS relation, r.evidence AS evidence,
       r.reference AS reference, r.year AS year, t.name AS name
ORDER BY term_id, evidence, reference, relation
