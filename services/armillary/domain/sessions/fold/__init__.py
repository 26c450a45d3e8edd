"""Derives a session from its events, taken in order. Pure: the same events always give the same session."""
