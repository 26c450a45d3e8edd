"""Ways to sort the graph's nodes: by community, date and section."""
