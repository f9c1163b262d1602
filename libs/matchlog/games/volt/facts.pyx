"""Lets Python read the names of the enums in facts.pxd."""
