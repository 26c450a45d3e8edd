"""Finds the skills, agents and commands on this host."""
