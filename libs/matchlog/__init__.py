"""Board-game matches that nobody has to take on trust. docs/api.md lists what is public."""
