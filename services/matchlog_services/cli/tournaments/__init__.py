"""The parts of `matchlog tournament`."""
