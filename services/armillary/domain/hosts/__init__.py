"""The machines that agents run on."""
