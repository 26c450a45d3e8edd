"""Inline Python, read with the standard library's own parser."""
