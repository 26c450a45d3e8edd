"""What the agents did and what it cost, summed into the viewer's own days."""
