"""Full-text search over what was said and run in every session."""
