"""Which project a folder on a host belongs to."""
