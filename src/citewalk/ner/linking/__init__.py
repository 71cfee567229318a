"""From the names in a paper to the ids of its genes."""
