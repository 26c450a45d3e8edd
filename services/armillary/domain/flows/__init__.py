"""A session as a timeline."""
