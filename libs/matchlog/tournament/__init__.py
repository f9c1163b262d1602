"""Tournaments as event logs. Everything here is private, and does no I/O.

A tournament's state is the fold of its log's entries. A command validates a request against that
state, and returns the one entry to append, or None if the request would change nothing. It refuses
a request by raising InputError. The caller decides who may ask, and stores the entry:

    tournament = fold(stored_entries)
    if (actor, request_id) not in tournament.requests:
        entry = registration.register(tournament, registrations)
        data = stamp(tournament, entry, wall_ms, actor, request_id)
        ...  # Append at the expected length. If another writer came first, catch up and retry.
        apply(tournament, data)

After each entry the caller does the work that `scheduling.pending` lists, and at each
deadline what `timekeeping` says is due.
Work stays listed until an entry records that it is done, so a crash loses none. A match's key is
never changed or reused, so its id can be derived from it. `rehearsal` is a small, complete caller.

- `state`, `tables` and `clock` are the state. `machine` and `transitions` change it.
- `commands` has the commands, and `settings` validates what the organizer chooses.
- `formats` pairs rounds and computes standings.
- `reports` builds what pages and exports show. For the public, report on
  `fold(stored_entries, until_ms=now_ms - broadcast_delay_ms)`.
- `jobs` has what a server gives to its worker processes.
- `concerned` says which players must be told of an entry.
- `rosters` reads lists of players from files.
- `archive` and `audit` export the log with its matches, and verify such an export. The log holds
  the seed of the deals, so it must stay secret until the last deal has been played.
"""

from matchlog.tournament.machine import apply, fold, stamp
from matchlog.tournament.state import Tournament

__all__ = ["Tournament", "apply", "fold", "stamp"]
