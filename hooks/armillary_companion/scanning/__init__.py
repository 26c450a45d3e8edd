"""Finds the skills, agents, commands and memory folders on this host."""
