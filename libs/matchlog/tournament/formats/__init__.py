"""Pairings and standings for Swiss, round robin, knockout and duplicate events."""
