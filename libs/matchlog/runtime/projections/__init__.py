"""Derived state: the projection interface, its runner, and the stream of milestones."""
