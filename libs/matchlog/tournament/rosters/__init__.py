"""Reads lists of players from text and spreadsheet files."""
