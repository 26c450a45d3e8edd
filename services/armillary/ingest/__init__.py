"""The service that stores what agents report."""
