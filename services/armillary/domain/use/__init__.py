"""Which notes the agents use."""
