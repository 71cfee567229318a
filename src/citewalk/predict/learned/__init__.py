"""The default model: a small network over path scores, trained on the graph's own earlier years."""
