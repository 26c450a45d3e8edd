"""Reads shell commands without running them. Start at `reader.read_script`."""
