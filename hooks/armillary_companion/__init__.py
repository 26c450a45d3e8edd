"""What runs on each host. Standard library only, for Python 3.9 and later."""
