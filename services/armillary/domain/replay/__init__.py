"""The sessions as they were, for travelling in time."""
