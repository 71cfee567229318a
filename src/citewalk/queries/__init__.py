"""Named Cypher queries, one file each, in the dialect that both stores share."""
