"""What `armillary up` needs to run the stack without Docker."""
