"""The files that sessions read and wrote, and what follows: who works where, and collisions."""
