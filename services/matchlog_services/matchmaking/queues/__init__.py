"""The queues that find people a match.

`pairing` chooses who shares a table, and `tickets` makes every decision about a ticket. `log`
stores those decisions, and `matchmaker` makes the ones that time calls for and opens the matches.
"""
