"""Runs the whole platform on one machine: nats-server and every service, each a process."""
