"""Hidden names, chat and boards. They change what is shown, never what is stored or exported."""

from dataclasses import dataclass, replace

from matchlog.log.info import marked_name
from matchlog.v1.log_pb2 import Person
from matchlog.v1.match_pb2 import MatchInfo

HIDDEN_TEXT = "…"


@dataclass(frozen=True, slots=True)
class Redactions:
    person_ids: frozenset[str] = frozenset()
    entry_hashes: frozenset[bytes] = frozenset()
    revision: int = 0
    boards_hidden: bool = False

    def for_match(self, info: MatchInfo) -> "Redactions":
        """Adds whether a match's boards are hidden now, which applies to its past updates too."""
        return replace(self, boards_hidden=True) if info.boards_hidden else self

    def names(self, info: MatchInfo) -> list[str]:
        """Each seat's name as it may be shown; empty for an empty seat."""
        return [
            marked_name(self._name(number, seat.person), seat.person)
            for number, seat in enumerate(info.seats)
        ]

    def arbiter_name(self, info: MatchInfo, person_id: str) -> str:
        if person_id in self.person_ids:
            return HIDDEN_TEXT
        return next(one.name for one in info.arbiters if one.person_id == person_id)

    def apply(self, info: MatchInfo) -> MatchInfo:
        """Changes the names in `info`, and returns it."""
        for number, seat in enumerate(info.seats):
            if seat.HasField("person"):
                seat.person.name = self._name(number, seat.person)
            if seat.plan.person.person_id in self.person_ids:
                seat.plan.person.name = HIDDEN_TEXT
        for arbiter in info.arbiters:
            arbiter.name = self.arbiter_name(info, arbiter.person_id)
        return info

    def _name(self, seat: int, person: Person) -> str:
        return f"Player {seat}" if person.person_id in self.person_ids else person.name


NO_REDACTIONS = Redactions()
