"""A tournament as pages and exported files show it."""
