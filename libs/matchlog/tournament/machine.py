"""The state machine, which folds a tournament's entries into a `Tournament`.

Every decision (a pairing, a draw, what a correction annuls) is stored in its entry. Folding never
recomputes one, so a better pairing method cannot change an old tournament. After each entry:

- A started table has exactly one live match, unless it is done.
- Whoever has left has forfeited every table of theirs that was not done.
- Proposed pairings are dropped if one of their entrants has left, or a result has changed.
"""

from collections.abc import Callable, Iterable

from google.protobuf.message import DecodeError

from matchlog.core.errors import InputError, UnsupportedError
from matchlog.log.record import BrokenLog
from matchlog.log.signing import sha256
from matchlog.tournament.settings import ALWAYS_EDITABLE, changed_settings
from matchlog.tournament.state import Discard, Tournament
from matchlog.tournament.transitions import clocks, entrants, rounds
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry

FORMAT_VERSION = 2


def fold(stored: Iterable[bytes], until_ms: int | None = None) -> Tournament:
    """With `until_ms`, ignores the entries after that time, except the one that creates it."""
    tournament = Tournament()
    for data in stored:
        late = until_ms is not None and decode(data, tournament.length).wall_time_ms > until_ms
        if late and tournament.length:
            break
        apply(tournament, data)
    return tournament


def stamp(
    tournament: Tournament,
    entry: Entry,
    wall_ms: int,
    actor: str = "",
    request_id: str = "",
    actor_name: str = "",
) -> bytes:
    """The bytes to store for a command's entry, as the next of this tournament."""
    stamped = Entry(
        index=tournament.length,
        wall_time_ms=max(wall_ms, tournament.wall_time_ms),
        previous_hash=tournament.last_hash,
        actor=actor,
        request_id=request_id,
        actor_name=actor_name,
    )
    stamped.MergeFrom(entry)
    return stamped.SerializeToString()


def apply(tournament: Tournament, data: bytes) -> None:
    """Applies the next stored entry."""
    entry = decode(data, tournament.length)
    if (entry.index, entry.previous_hash) != (tournament.length, tournament.last_hash):
        raise BrokenLog(tournament.length, "it does not follow the entry before")
    cause = entry.WhichOneof("cause")
    if cause is None or entry.created.format_version > FORMAT_VERSION:
        raise UnsupportedError("this tournament needs a newer version of matchlog")
    if (cause == "created") != (entry.index == 0):
        raise BrokenLog(entry.index, "a tournament is created once, in its first entry")
    try:
        _TRANSITIONS[cause](tournament, entry)
    except InputError as error:
        raise BrokenLog(entry.index, str(error)) from None
    if cause in ("announced", "corrected", "forfeited", "status_changed"):
        tournament.notices.append(entry)
    if entry.request_id:
        tournament.requests[entry.actor, entry.request_id] = entry.request_digest
    if tournament.duplicate:
        for round_ in tournament.rounds:
            round_.deal_closed = round_.deal_closed or round_.done
    tournament.length += 1
    tournament.last_hash = sha256(data)
    tournament.wall_time_ms = entry.wall_time_ms


def decode(data: bytes, index: int) -> Entry:
    try:
        return Entry.FromString(data)
    except DecodeError:
        raise BrokenLog(index, "its bytes are not an entry") from None


def _created(tournament: Tournament, entry: Entry) -> None:
    created = entry.created
    tournament.id, tournament.settings = created.tournament_id, created.settings
    tournament.seed, tournament.commitment = created.seed, created.commitment
    tournament.version = created.format_version


def _configured(tournament: Tournament, entry: Entry) -> None:
    if not ALWAYS_EDITABLE.issuperset(changed_settings(tournament.settings, entry.configured)):
        tournament.drop_proposal(Discard(entry))
    tournament.settings = entry.configured


def _retracted(tournament: Tournament, entry: Entry) -> None:
    indexes = set(entry.retracted.announcements)
    tournament.notices = [
        one
        for one in tournament.notices
        if not (one.HasField("announced") and one.index in indexes)
    ]


def _revealed(tournament: Tournament, entry: Entry) -> None:
    tournament.revealed = True


_TRANSITIONS: dict[str, Callable[[Tournament, Entry], None]] = {
    "created": _created,
    "configured": _configured,
    "registered": entrants.registered,
    "linked": entrants.linked,
    "renamed": entrants.renamed,
    "removed": entrants.removed,
    "checked_in": entrants.checked_in,
    "excused": entrants.excused,
    "teamed": entrants.teamed,
    "status_changed": entrants.status_changed,
    "paired": rounds.paired,
    "swapped": rounds.swapped,
    "started": rounds.started,
    "progressed": rounds.progressed,
    "observed": rounds.observed,
    "reported": rounds.reported,
    "forfeited": rounds.forfeited,
    "corrected": rounds.corrected,
    "clock_changed": clocks.clock_changed,
    "outage": clocks.outage,
    "time_called": clocks.time_called,
    "announced": lambda tournament, entry: None,
    "retracted": _retracted,
    "revealed": _revealed,
}
