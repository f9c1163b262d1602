"""Saves a platform in one file, and brings it back. docs/backups.md describes the file."""
