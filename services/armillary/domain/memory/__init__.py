"""Facts: bullets in topic files, which every agent on every host shares."""
