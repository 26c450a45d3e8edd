"""Ships agents' transcripts. It knows where they lie and what must not leave, and the server reads them."""
