"""Tournaments as logs. Everything here is pure, and all of it is private.

A command checks a request and returns ONE entry, or None if all is already as it asks. It changes
nothing, and raises InputError in words that are fit to show. Who may ask is the host's business.

    tournament = Tournament()                 # or fold(stored_entries)
    if (actor, request_id) not in tournament.requests:
        entry = registration.register(tournament, registrations)
        data = stamp(tournament, entry, wall_ms, actor, request_id)
        ...                                   # append, fenced; on losing, catch up and ask again
        apply(tournament, data)

| In `commands` | Commands |
| --- | --- |
| `registration` | create, configure, register, link, check_in, join_team, draw_teams, set_status |
| `directing` | pair, swap, start, no_show, pause, add_time, announce |
| `results` | report_result, correct (may raise LaterPlayBegun, a question for the organizer) |
| `scheduling` | opened, begun, closed, call_time |

After each entry, and at `wake_at_ms`, a replica does what `scheduling.pending` lists. A task stays
listed until an entry says that it is done, so a crash loses none. A match's key never changes and
is never used again: derive the match's id from it. Tell `results.report_result` of each match that
ends, as often as you like.

`report.report` is all that a page shows, with what the organizer is asked for next. For the public,
report on `fold(stored_entries, until_ms=now_ms - broadcast_delay_ms)`. The log itself holds the
seed, so it stays secret while a deal is to come. `rehearsal` is a whole host in one page.
"""

from matchlog.tournament.machine import apply, fold, stamp
from matchlog.tournament.state import Tournament

__all__ = ["Tournament", "apply", "fold", "stamp"]
