"""The service that keeps the index equal to the files."""
