"""Hosts tournaments: keeps their logs, and makes their matches follow them.

The rules of an event are in `matchlog.tournament`, which is pure. A request only appends a decision
to the tournament's log (`steps`, `attendance`). A `Reconciler` then compares that log with each
match's own and mends the difference, so any replica can carry on from any crash.
"""
