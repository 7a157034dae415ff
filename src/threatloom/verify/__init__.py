"""KGV: check claims against the store's paragraph graph, and answer questions from it."""
