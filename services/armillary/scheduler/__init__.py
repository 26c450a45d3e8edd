"""The service that does timed work."""
