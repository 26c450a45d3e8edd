"""A session as a person reads it: turns, steps, the plan, and what fills the context."""
