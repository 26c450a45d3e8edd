"""Putting the companion on a host, checking it, and taking it off."""
