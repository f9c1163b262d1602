"""What the gateway pushes to clients, whichever transport carries it."""
