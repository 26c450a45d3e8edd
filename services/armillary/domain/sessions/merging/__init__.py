"""Makes one account of a session from what its hooks reported and what its transcripts hold."""
