"""Agent runs: the hosts that carry them out, and what they send back."""
