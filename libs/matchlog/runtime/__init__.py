"""What all services share: NATS, the stored logs, tokens, and hosting over gRPC. Private."""
