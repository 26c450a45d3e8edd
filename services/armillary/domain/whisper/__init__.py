"""What an agent is told, unasked, along with a prompt."""
