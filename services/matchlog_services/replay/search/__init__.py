"""The searchable list of matches."""
