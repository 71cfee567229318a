"""What the graph knows about the genes of a text: their names, and which to expect."""
