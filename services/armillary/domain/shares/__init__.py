"""Read-only links to one note or one folder."""
