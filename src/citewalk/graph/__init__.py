"""The graph: its schema, how it follows from records, its stores, its snapshot and walks over that."""
