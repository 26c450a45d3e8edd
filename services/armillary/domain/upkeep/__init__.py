"""Keeps memory in order without a model: importance, decay, and proposals for someone to settle."""
