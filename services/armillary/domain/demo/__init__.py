"""A simulated fleet, so that a newcomer sees agents at work before joining a machine."""
