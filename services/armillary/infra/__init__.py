"""Settings, database, bus and queue. Nothing here knows about notes or agents."""
