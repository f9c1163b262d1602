"""NATS as a transport: the connection, calls between services, and every subject."""
