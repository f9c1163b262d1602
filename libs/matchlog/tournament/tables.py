"""A table: the entrants who were paired, and the series of matches that they play."""

from dataclasses import dataclass, field
from typing import Literal

from matchlog.tournament.clock import Clock
from matchlog.v1.log_pb2 import Person, Result
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry

TableState = Literal["waiting", "playing", "paused", "called", "void", "forfeited", "finished"]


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
    seating_limit_ms: int | None = None
    """The reading of its table's clock by which its players must sit down."""
    opened_after_ms: int = 0
    """The reading of its table's clock when it was opened."""
    observed: Entry.Observed = field(default_factory=Entry.Observed)
    callers: tuple[int, ...] = ()
    """The seats that called an arbiter last, whether or not they have their answer."""
    called_at_ms: int | None = None
    """Since when a call for an arbiter has been waiting."""

    @property
    def live(self) -> bool:
        return self.result is None and not self.cancelled

    @property
    def needs_staff(self) -> bool:
        return self.live or self.called_at_ms is not None

    @property
    def held_since_ms(self) -> int | None:
        """Since when an arbiter has had it paused."""
        return self.observed.paused_at_ms if self.observed.HasField("paused_at_ms") else None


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
    clock: Clock = field(default_factory=Clock)
    limit_ms: int | None = None
    """The reading of the clock at which its time is up."""
    replay_limit_ms: int = 0
    """How long it has once its next match is opened. It has no limit until then."""
    time_called: bool = False
    abandoned: bool = False
    """Its time ran out before a game began, so those who came share first place."""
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

    @property
    def ends_at_ms(self) -> int | None:
        return self.clock.time_of(self.limit_ms)

    @property
    def state(self) -> TableState:
        """What every page and command says of it. A call comes first, even after the end."""
        live = self.live_match
        if any(match.called_at_ms is not None for match in self.matches):
            return "called"
        if self.annulled:
            return "void"
        if self.done:
            return "finished" if self.games() else "forfeited"
        if live and (self.clock.stopped_at_ms is not None or live.held_since_ms is not None):
            return "paused"
        return "playing" if live and live.begun and not live.observed.seat_empty else "waiting"

    def seats(self, match: ScheduledMatch) -> tuple[str, ...]:
        """The player whom each seat of one of its matches was kept for."""
        return self.members or match.entrants

    def stand_ins(self) -> dict[str, Person]:
        """By player: who has their seat instead, in its newest match."""
        return {
            self.seats(match)[one.seat]: one.person
            for match in self.matches[-1:]
            for one in match.observed.stand_ins
        }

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
        too_few = len(present) < (1 if self.members else 2)
        over = self.annulled or self.abandoned or too_few or self._decided_by(games)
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
