"""All that the agents have done in one project."""
