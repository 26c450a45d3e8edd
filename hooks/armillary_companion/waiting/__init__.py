"""Hooks that wait for the server's answer. Each has a hard deadline, and prints nothing when anything goes wrong."""
