"""The faces that the owner gives to agents."""
