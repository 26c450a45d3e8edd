"""What an agent is told about its project when it starts."""
