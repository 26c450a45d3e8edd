"""Permission requests that a host's hook holds open for the owner to answer."""
