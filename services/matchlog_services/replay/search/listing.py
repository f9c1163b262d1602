"""What the list of matches knows of one match, read off its milestones."""

from dataclasses import dataclass, field

from matchlog.core.text import composed
from matchlog.log.info import note_entry, seat_names
from matchlog.v1.internal_pb2 import Milestone
from matchlog.v1.match_pb2 import STAGE_OVER, STAGE_PLAYING, STAGE_WAITING, MatchInfo, Stage

NEVER = 1 << 62
_NAMES_CHARS = 1000  # More than all the names of one match.


@dataclass(slots=True)
class Listing:
    number: int
    """In order of arrival, which every replica agrees on. It is shown in page tokens, where a
    stream sequence would let anyone count the secret entries of a live match."""
    match_id: str
    info: MatchInfo = field(default_factory=MatchInfo)
    moved: int = 0
    """The stream sequence of the entry that was its last milestone."""
    whole: bool = False
    """False while a fork or an import is still being copied."""
    # The wall times at which spectators may learn of each stage, after any broadcast delay.
    playing_from: int = NEVER
    over_from: int = NEVER
    released_from: int = NEVER

    @property
    def wants_bots(self) -> bool:
        """Imports need no check of their own, because an imported match is always over."""
        return self.info.stage != STAGE_OVER and any(seat.plan.bot for seat in self.info.seats)

    @property
    def people(self) -> set[str]:
        """Who holds a seat or has one kept. An import's ids are another server's."""
        seats = () if self.info.imported else self.info.seats
        return {one.person.person_id or one.plan.person.person_id for one in seats} - {""}

    def note(self, milestone: Milestone) -> None:
        info, entry, copied = self.info, milestone.entry, milestone.copied
        note_entry(info, entry)
        info.imported = milestone.imported
        info.ClearField("commitment")
        self.whole, self.moved = not copied or milestone.ends_import, milestone.sequence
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
        # The listing holds only the present, so it leaves out what the delay still hides.
        if info.sealed and info.broadcast_delay_ms:
            info.held = info.held_by_tournament = False
            info.deal_open = info.boards_hidden = info.shared_deal
            del info.calling_seats[:]
        if info.stage != STAGE_OVER:
            info.ClearField("result")
            info.ClearField("voided")
        return info


def searchable_names(info: MatchInfo) -> str:
    return folded("\n".join(seat_names(info)))


def folded(text: str) -> str:
    return composed(text.casefold(), _NAMES_CHARS)
