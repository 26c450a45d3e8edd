"""The runner: takes scheduled agent runs from the server, within what this host allows."""
