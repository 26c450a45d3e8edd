"""Scheduled jobs, and what became of each of their slots."""
