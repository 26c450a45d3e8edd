"""Files imported into the memory folder, as notes whose text is pulled."""
