"""A table: the entrants who were paired, and the series of matches that they play."""

from dataclasses import dataclass, field

from matchlog.v1.log_pb2 import Result


@dataclass(slots=True, eq=False)
class ScheduledMatch:
    key: str
    entrants: tuple[str, ...]
    """In seat order; in a duplicate event, the one team."""
    match_id: str = ""
    begun: bool = False
    closed: bool = False
    cancelled: bool = False
    result: Result | None = None
    corrected: bool = False

    @property
    def live(self) -> bool:
        return self.result is None and not self.cancelled


@dataclass(slots=True, eq=False)
class PairedTable:
    entrants: list[str]
    node: str = ""
    bye: bool = False
    number: int = 0
    as_paired: tuple[str, ...] = ()
    """The entrants before any swap."""
    requested: bool = False
    """A bye that its entrant asked for."""
    key: str = ""
    """Empty until the round starts."""
    best_of: int = 1
    members: tuple[str, ...] = ()
    """In a duplicate event, the team's players on this deal, in seat order."""
    absent: set[str] = field(default_factory=set)
    matches: list[ScheduledMatch] = field(default_factory=list)
    swapped: bool = False
    time_called: bool = False
    annulled: bool = False
    kept_order: list[str] | None = None
    """The finishing order before a correction, if the organizer kept the later tables."""

    @property
    def present(self) -> list[str]:
        return [entrant for entrant in self.entrants if entrant not in self.absent]

    @property
    def live_match(self) -> ScheduledMatch | None:
        """Always the last, since a match is added only when none is live."""
        return self.matches[-1] if self.matches and self.matches[-1].live else None

    @property
    def done(self) -> bool:
        return bool(self.key) and self.live_match is None

    def games(self) -> list[tuple[ScheduledMatch, Result]]:
        """The matches that count. A correction can end a series earlier, and void the rest."""
        games: list[tuple[ScheduledMatch, Result]] = []
        for match in self.matches:
            if match.result and not match.cancelled and not self._decided_by(games):
                games.append((match, match.result))
        return games

    def half_wins(self, games: list[tuple[ScheduledMatch, Result]]) -> dict[str, int]:
        """Two for each rival who was beaten in a game, and one for each who was tied."""
        tally = dict.fromkeys(self.entrants, 0)
        for match, result in games:
            for entrant, place in zip(match.entrants, result.places, strict=False):
                tally[entrant] += sum((place <= p) + (place < p) for p in result.places) - 1
        return tally

    def scores(self) -> dict[str, int]:
        """The game's own points, summed over the series."""
        total = dict.fromkeys(self.entrants, 0)
        for match, result in self.games():
            for entrant, score in zip(match.entrants, result.scores, strict=False):
                total[entrant] += score
        return total

    def places(self) -> dict[str, int]:
        """The places in the series so far. Ties rank as 1, 1, 3, and absent entrants come last."""
        merit = self.half_wins(self.games()) | dict.fromkeys(self.absent, -1)
        return {e: 1 + sum(other > merit[e] for other in merit.values()) for e in self.entrants}

    def order(self, seeds: list[str]) -> list[str] | None:
        """A knockout's finishing order: by place, then by score, then the higher seed."""
        if self.kept_order or not self.done:
            return self.kept_order
        places, scores = self.places(), self.scores()
        return sorted(self.entrants, key=lambda e: (places[e], -scores[e], seeds.index(e)))

    def play_on(self) -> None:
        """Keeps exactly one match live while the series is open, and none after."""
        games, live, present = self.games(), self.live_match, self.present
        over = self.annulled or len(present) < (1 if self.members else 2) or self._decided_by(games)
        if live and not live.begun and set(live.entrants) != set(present):
            live.cancelled, live = True, None
        if self.time_called and games and not (live and live.begun):
            over = True
        if over and live:
            live.cancelled = True
        elif not over and not live:
            turn = len(games) % len(present)
            key = f"{self.key}-{len(self.matches) + 1}"
            self.matches.append(ScheduledMatch(key, (*present[turn:], *present[:turn])))

    def _decided_by(self, games: list[tuple[ScheduledMatch, Result]]) -> bool:
        left = self.best_of - len(games)
        if left <= 0 or not games or len(self.entrants) != 2:
            return left <= 0
        first, second = self.half_wins(games).values()
        return abs(first - second) > 2 * left
