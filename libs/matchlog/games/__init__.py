"""The games that ship with matchlog, one folder each."""
