"""Markdown to sanitised HTML. Pure: it knows the rest of the vault only through a `Library`."""
