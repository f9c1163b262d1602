"""The operator's tools, which the command line runs. None of them is a service."""
