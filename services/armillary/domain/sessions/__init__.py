"""Agents' events, and the sessions derived from them."""
