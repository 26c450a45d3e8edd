"""Brings over what an Orrerium install has stored."""
