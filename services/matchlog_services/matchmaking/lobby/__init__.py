"""Opening a match by hand, taking a seat in it, and asking for a rematch.

It keeps no log of its own. A match's id follows from the request and a seat's token from the key,
and the match's log says who sits where, so a retry on any replica finishes the same work.
"""
