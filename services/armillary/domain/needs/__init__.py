"""One ranked list of what needs the person. It is read afresh from its causes, so no line outlives its own."""
