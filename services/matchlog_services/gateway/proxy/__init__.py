"""Shares one port between the web server and gRPC, with or without TLS."""
