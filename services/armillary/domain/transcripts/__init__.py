"""The records that agents keep of their own sessions: how they are stored, and how they are read."""
