"""Notes that may no longer be true."""
