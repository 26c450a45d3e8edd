"""All that stands between a guest and the owner's server."""
