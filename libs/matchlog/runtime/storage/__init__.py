"""JetStream as the store: the streams, the fenced append, and logs read into memory."""
