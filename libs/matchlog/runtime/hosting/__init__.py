"""Running a service as a process: its settings, ports, readiness, metrics and log lines."""
