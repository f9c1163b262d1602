"""What is kept from view. It changes what is shown, never what is stored or exported."""

from dataclasses import dataclass, replace

from matchlog.v1.match_pb2 import MatchInfo

HIDDEN_TEXT = "…"


@dataclass(frozen=True, slots=True)
class Veil:
    person_ids: frozenset[str] = frozenset()
    entry_hashes: frozenset[bytes] = frozenset()
    revision: int = 0
    boards_hidden: bool = False

    def over(self, info: MatchInfo) -> "Veil":
        """For one match as it is now, which decides for its past updates too."""
        return replace(self, boards_hidden=True) if info.boards_hidden else self

    def names(self, info: MatchInfo) -> list[str]:
        """Each seat's name as it may be shown; empty for an empty seat."""
        return [
            f"Player {number}" if seat.person.person_id in self.person_ids else seat.person.name
            for number, seat in enumerate(info.seats)
        ]

    def arbiter_name(self, info: MatchInfo, person_id: str) -> str:
        if person_id in self.person_ids:
            return HIDDEN_TEXT
        return next(one.name for one in info.arbiters if one.person_id == person_id)

    def cover(self, info: MatchInfo) -> MatchInfo:
        """Changes the names in `info`, and returns it."""
        for seat, name in zip(info.seats, self.names(info), strict=True):
            if seat.HasField("person"):
                seat.person.name = name
            if seat.plan.person.person_id in self.person_ids:
                seat.plan.person.name = HIDDEN_TEXT
        for arbiter in info.arbiters:
            arbiter.name = self.arbiter_name(info, arbiter.person_id)
        return info


NO_VEIL = Veil()
