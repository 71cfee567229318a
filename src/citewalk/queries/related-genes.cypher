// The genes that a gene's GO annotations name, or whose annotations name it, and since when.
// $gene: gene
MATCH (:Gene {id: $gene})-[r:RELATES_TO]-(other:Gene)
RETURN other.id AS gene_id, other.symbol AS symbol, min(r.year) AS year
ORDER BY year, symbol, gene_id
