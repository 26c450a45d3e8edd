"""A question in the gateway: waiting for its answer, and passing that on."""
