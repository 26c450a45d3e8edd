"""What is stored, as JSON lines for other programs."""
