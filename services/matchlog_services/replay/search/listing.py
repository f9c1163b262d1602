"""What the list of matches knows of one match, read off its entries with no game loaded."""

import unicodedata
from dataclasses import dataclass, field

from matchlog.log.info import note_entry, seat_names
from matchlog.v1.log_pb2 import CopyMarker, Entry
from matchlog.v1.match_pb2 import STAGE_OVER, STAGE_PLAYING, STAGE_WAITING, MatchInfo, Stage

NEVER = 1 << 62

_LISTED_CAUSES = frozenset(
    {"opened", "forked", "joined", "dealt", "released", "called", "ruling", "handed_over"}
)


@dataclass(slots=True)
class Listing:
    number: int
    """In order of arrival, which every replica agrees on. It is shown in page tokens, where a
    stream sequence would let anyone count the secret entries of a live match."""
    match_id: str
    info: MatchInfo = field(default_factory=MatchInfo)
    import_length: int | None = None
    whole: bool = False
    # The wall times from which spectators may know, which a broadcast delay puts off.
    playing_from: int = NEVER
    over_from: int = NEVER
    released_from: int = NEVER

    @property
    def wants_bots(self) -> bool:
        """An import is always over."""
        return self.info.stage != STAGE_OVER and any(seat.plan.bot for seat in self.info.seats)

    @property
    def people(self) -> set[str]:
        """Who holds a seat or has one kept. An import's ids are another server's."""
        seats = () if self.info.imported else self.info.seats
        return {one.person.person_id or one.plan.person.person_id for one in seats} - {""}

    def note_marker(self, marker: CopyMarker) -> None:
        self.import_length = marker.length if marker.HasField("trailer") else None

    def note(self, entry: Entry, *, copied: bool) -> None:
        info = self.info
        note_entry(info, entry)
        info.imported = self.import_length is not None
        info.ClearField("options_json")
        info.ClearField("commitment")
        self.whole = not copied or entry.index + 1 == self.import_length
        delay_ms = 0 if copied else info.broadcast_delay_ms
        public_ms = entry.wall_time_ms + delay_ms if delay_ms else 0
        begun = info.stage != STAGE_WAITING or bool(delay_ms and entry.position_hash)
        self.playing_from = min(self.playing_from, public_ms) if begun else NEVER
        self.over_from = min(self.over_from, public_ms) if info.stage == STAGE_OVER else NEVER
        self.released_from = NEVER if info.sealed else min(self.released_from, public_ms)

    def stage_at(self, now_ms: int) -> Stage.ValueType:
        """As spectators may know it."""
        if now_ms >= self.over_from:
            return STAGE_OVER
        return STAGE_PLAYING if now_ms >= self.playing_from else STAGE_WAITING

    def next_stage_ms(self, now_ms: int) -> int | None:
        """When `stage_at` changes with time alone."""
        times = (self.playing_from, self.over_from)
        return min((one for one in times if now_ms < one < NEVER), default=None)

    def known_at(self, now_ms: int) -> MatchInfo:
        info = MatchInfo()
        info.CopyFrom(self.info)
        info.stage, info.sealed = self.stage_at(now_ms), now_ms < self.released_from
        if info.sealed and info.broadcast_delay_ms:  # Only the present is kept, and it is too soon.
            info.held, info.deal_open, info.boards_hidden = (
                False,
                info.shared_deal,
                info.shared_deal,
            )
            del info.calling_seats[:]
        if info.stage != STAGE_OVER:
            info.ClearField("result")
        return info


def changes_listing(entry: Entry) -> bool:
    return entry.WhichOneof("cause") in _LISTED_CAUSES or entry.HasField("result")


def searchable_names(info: MatchInfo) -> str:
    return folded("\n".join(seat_names(info)))


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.casefold())
