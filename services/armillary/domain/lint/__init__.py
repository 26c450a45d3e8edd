"""What is wrong with a vault's notes. The Health panel and `armillary lint` run the same rules."""
