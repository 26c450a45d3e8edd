"""Armillary: what you know and what your agents are doing, on your own server."""
