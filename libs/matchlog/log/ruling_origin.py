"""Who made a ruling: an arbiter at the match, or the match's tournament."""

from matchlog.v1.log_pb2 import (
    RULING_ORIGIN_ARBITER,
    RULING_ORIGIN_TOURNAMENT,
    RULING_ORIGIN_TOURNAMENT_RESULT,
    RULING_ORIGIN_TOURNAMENT_VOID,
    Entry,
    RulingOrigin,
)

ORGANIZER_ID = "organizer"

_IN_OLDER_LOGS = {
    "tournament:void:": RULING_ORIGIN_TOURNAMENT_VOID,
    "tournament:result:": RULING_ORIGIN_TOURNAMENT_RESULT,
    "tournament:": RULING_ORIGIN_TOURNAMENT,
}


def origin_of(entry: Entry) -> RulingOrigin.ValueType:
    """Unspecified if it is no ruling. Rulings stored without the field are upcast here alone."""
    if entry.ruling.origin or not entry.HasField("ruling"):
        return entry.ruling.origin
    request_id = entry.request_id if entry.actor == ORGANIZER_ID else ""
    origins = (origin for start, origin in _IN_OLDER_LOGS.items() if request_id.startswith(start))
    return next(origins, RULING_ORIGIN_ARBITER)
