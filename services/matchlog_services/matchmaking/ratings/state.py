"""The ratings log, folded so far."""

from collections.abc import Iterator

import msgspec

from matchlog.log.identifiers import game_of
from matchlog.tournament.ratings import RatedResult
from matchlog.v1.players_log_pb2 import RatingsEntry
from matchlog_services.matchmaking.ratings.ladder import Ladder


class TooFarBack(Exception):
    """A result may belong before the steps that a ladder has kept. Fold the log from its start."""


class _Uncounted(msgspec.Struct, array_like=True):
    result: RatedResult
    public_ms: int
    first: bool


class Ratings(msgspec.Struct):
    read_to: int = 0
    """The newest result's sequence in the stream of matches."""
    names: dict[str, str] = {}
    ladders: dict[str, Ladder] = {}
    uncounted: dict[int, _Uncounted] = {}
    """By sequence, the lowest first."""

    def ladder(self, game: str) -> Ladder:
        return self.ladders.setdefault(game, Ladder())

    def apply(self, entry: RatingsEntry) -> None:
        self.read_to = entry.sequence
        if entry.match_id:
            self.names.update((person.person_id, person.name) for person in entry.people)
            people = [person.person_id for person in entry.people]
            result = RatedResult(entry.match_id, people, list(entry.places))
            self.uncounted[entry.sequence] = _Uncounted(result, entry.public_ms, entry.first)

    def count_due(self, now_ms: int) -> Iterator[None]:
        """Counts each result that the public may know by now. It yields after each of them."""
        for sequence, one in list(self.uncounted.items()):
            if one.public_ms <= now_ms:
                ladder = self.ladder(game_of(one.result.match_id))
                if not ladder.reaches(one.result.match_id, sequence, first=one.first):
                    raise TooFarBack
                ladder.count(one.result, sequence)
                del self.uncounted[sequence]
                yield
        for ladder in self.ladders.values():
            ladder.forget(before=next(iter(self.uncounted), self.read_to))
