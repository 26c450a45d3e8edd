"""Backups of the database and the memory folder, and restoring one."""
