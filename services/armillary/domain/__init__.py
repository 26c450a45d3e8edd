"""What the services share, a folder for each noun."""
