"""Notes, their links and the graph."""
