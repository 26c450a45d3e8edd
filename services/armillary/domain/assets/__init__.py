"""The skills, agents and commands that hosts have, which the code calls assets, and their memory folders."""
