"""What the list of matches knows of one match, read off its milestones."""

import copy
from dataclasses import dataclass, field

from matchlog.core.text import composed
from matchlog.log.info import is_arbiter, note_entry, seat_names
from matchlog.v1.internal_pb2 import EarlierFacts, Milestone
from matchlog.v1.match_pb2 import STAGE_OVER, MatchInfo, Stage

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
    earlier: EarlierFacts = field(default_factory=EarlierFacts)
    """What spectators are told instead of `info`, until a broadcast delay has passed."""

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
        info, entry, before = self.info, milestone.entry, copy.copy(self.info)
        note_entry(info, entry)
        info.imported = milestone.imported
        info.ClearField("commitment")
        self.whole, self.moved = not milestone.copied or milestone.ends_import, milestone.sequence
        # As in `matchlog.log.delay`, neither the seating nor what follows the release is delayed.
        begun = bool(entry.position_hash) or info.stage == STAGE_OVER
        delay_ms = (
            info.broadcast_delay_ms if begun and before.sealed and not milestone.copied else 0
        )
        periods = self.earlier.periods
        del periods[: sum(one.until_ms <= entry.wall_time_ms for one in periods)]
        if delay_ms and info != before:
            periods.add(info=before, until_ms=entry.wall_time_ms + delay_ms)

    def stage_at(self, now_ms: int) -> Stage.ValueType:
        """As spectators may know it."""
        return self._public_at(now_ms).stage

    def next_stage_ms(self, now_ms: int) -> int | None:
        """When `stage_at` changes with time alone."""
        stage = self.stage_at(now_ms)
        ends = (one.until_ms for one in self.earlier.periods if now_ms < one.until_ms)
        return next((end for end in ends if self.stage_at(end) != stage), None)

    def known_at(self, now_ms: int, person_id: str = "") -> MatchInfo:
        """As spectators may know it. Its players and arbiters also learn who is there now."""
        info = copy.copy(self._public_at(now_ms))
        if person_id in self.people or is_arbiter(self.info, person_id):
            del info.seats[:], info.arbiters[:]
            info.seats.extend(self.info.seats)
            info.arbiters.extend(self.info.arbiters)
        return info

    def _public_at(self, now_ms: int) -> MatchInfo:
        return next((one.info for one in self.earlier.periods if now_ms < one.until_ms), self.info)


def searchable_names(info: MatchInfo) -> str:
    return folded("\n".join(seat_names(info)))


def folded(text: str) -> str:
    return composed(text.casefold(), _NAMES_CHARS)
