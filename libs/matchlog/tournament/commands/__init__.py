"""Each command checks a request against a tournament, and returns the entry to append."""
