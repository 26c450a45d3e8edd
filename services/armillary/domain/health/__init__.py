"""Which services are alive."""
