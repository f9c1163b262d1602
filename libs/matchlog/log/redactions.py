"""Hidden names, chat and boards, and void results. They change what is shown, never a log."""

from dataclasses import dataclass, replace

from matchlog.log.info import is_full, marked_name, seat_person, voided_of
from matchlog.v1.log_pb2 import Person
from matchlog.v1.match_pb2 import MatchInfo, Voided

HIDDEN_TEXT = "…"


@dataclass(frozen=True, slots=True)
class Redactions:
    person_ids: frozenset[str] = frozenset()
    entry_hashes: frozenset[bytes] = frozenset()
    revision: int = 0
    boards_hidden: bool = False
    voided: Voided | None = None

    def for_match(self, info: MatchInfo) -> "Redactions":
        """Adds what holds of a match now and applies to its past updates too."""
        voided = voided_of(info)
        if not (info.boards_hidden or voided):
            return self
        return replace(self, boards_hidden=info.boards_hidden, voided=voided)

    def names(self, info: MatchInfo) -> list[str]:
        """Each seat's name as it may be shown; empty for an empty seat."""
        return [
            marked_name(self._name(number, seat.person), seat.person)
            for number, seat in enumerate(info.seats)
        ]

    def kept_for(self, info: MatchInfo) -> list[str]:
        """Whom each empty seat is kept for. No names at all if none is."""
        if is_full(info):
            return []
        kept = (Person() if seat.HasField("person") else seat_person(seat) for seat in info.seats)
        names = [marked_name(self._name(seat, one), one) for seat, one in enumerate(kept)]
        return names if any(names) else []

    def arbiter_name(self, info: MatchInfo, person_id: str) -> str:
        if person_id in self.person_ids:
            return HIDDEN_TEXT
        return next(one.name for one in info.arbiters if one.person_id == person_id)

    def apply(self, info: MatchInfo) -> MatchInfo:
        """Changes the names in `info`, and returns it."""
        for number, seat in enumerate(info.seats):
            if seat.HasField("person"):
                seat.person.name = self._name(number, seat.person)
            if seat.plan.HasField("person"):
                seat.plan.person.name = self._name(number, seat.plan.person)
        for arbiter in info.arbiters:
            arbiter.name = self.arbiter_name(info, arbiter.person_id)
        return info

    def _name(self, seat: int, person: Person) -> str:
        return f"Player {seat}" if person.person_id in self.person_ids else person.name


NO_REDACTIONS = Redactions()
