"""A tournament's state. Only `machine` changes it, through `transitions`."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from matchlog.core.errors import InputError
from matchlog.core.text import quote
from matchlog.core.wording import coded
from matchlog.log.signing import sha256
from matchlog.tournament.clock import Clock
from matchlog.tournament.settings import DUPLICATE, ELIMINATIONS, Settings
from matchlog.tournament.tables import PairedTable, ScheduledMatch
from matchlog.v1.log_pb2 import Signed
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry

ACTIVE, WITHDRAWN, DISQUALIFIED = (
    Entry.STATUS_ACTIVE,
    Entry.STATUS_WITHDRAWN,
    Entry.STATUS_DISQUALIFIED,
)


@dataclass(slots=True)
class Team:
    id: str
    name: str
    status: Entry.Status.ValueType = ACTIVE


@dataclass(slots=True)
class Player:
    id: str
    name: str
    person_id: str
    external_id: str
    rating: float | None
    bot: bool
    house_bot: str
    team: str = ""
    checked_in: bool = False
    excused: bool = False
    """They have asked for a bye in the next round."""
    former_names: tuple[str, ...] = ()
    status: Entry.Status.ValueType = ACTIVE


@dataclass(slots=True, eq=False)
class Round:
    tables: list[PairedTable]
    """Including byes."""
    warnings: list[str]
    seeds: list[str]
    groups: list[list[str]]
    index: int = 0
    """The index of the entry that started it."""
    number_at_start: int = 0
    annulled: list[PairedTable] = field(default_factory=list)
    """The tables that a correction has taken out of `tables`."""
    starts_at_ms: int = 0
    clock: Clock = field(default_factory=Clock)
    limit_ms: int | None = None
    time_called: bool = False
    deal_seed: bytes = field(default=b"", repr=False)
    deal_closed: bool = False
    """Every team has played, forfeited or withdrawn. A deal never opens again."""

    @property
    def done(self) -> bool:
        return all(table.done for table in self.tables)

    @property
    def ends_at_ms(self) -> int | None:
        return self.clock.time_of(self.limit_ms)

    def entrants(self) -> set[str]:
        """Every player and team that has a part in it."""
        tables = (*self.tables, *self.annulled)
        seated = (id_ for table in tables for id_ in (*table.entrants, *table.members))
        return {*seated, *self.seeds, *(id_ for group in self.groups for id_ in group)}


@dataclass(frozen=True, slots=True)
class Discard:
    """Why a proposal was dropped."""

    cause: Entry
    name: str = ""
    """Of the entrant whom the cause concerns, who may since have been removed."""


@dataclass(slots=True)
class Tournament:
    id: str = ""
    version: int = 0
    """Of its brackets and its scoring, which stay as they were when it was created."""
    settings: Settings = field(default_factory=Settings)
    seed: bytes = field(default=b"", repr=False)
    commitment: Signed = field(default_factory=Signed)
    randomness: bytes = field(default=b"", repr=False)
    """A running hash of the random bytes that clients have contributed to the deals."""
    players: dict[str, Player] = field(default_factory=dict)
    registrations: int = 0
    """How many players have entered, including any who were removed."""
    teams: dict[str, Team] = field(default_factory=dict)
    rounds: list[Round] = field(default_factory=list)
    proposal: Round | None = None
    discard: Discard | None = None
    """Set from when a proposal is dropped until the next is made."""
    tables: dict[str, tuple[Round, PairedTable]] = field(default_factory=dict)
    """Every table that was ever started, by key. Unlike `rounds`, it keeps annulled ones."""
    paused_at_ms: int | None = None
    last_outage_ms: int = 0
    """When the last recorded outage ended."""
    revealed: bool = False
    """An export has revealed a duplicate event's seed, so no more deals can be played."""
    notices: list[Entry] = field(default_factory=list)
    """Announcements and rulings."""
    requests: dict[tuple[str, str], bytes] = field(default_factory=dict)
    """The digest of the request behind each actor's request id. Older entries have none."""
    length: int = 0
    last_hash: bytes = b""
    wall_time_ms: int = 0

    @property
    def duplicate(self) -> bool:
        return self.settings.format == DUPLICATE

    @property
    def seeds(self) -> list[str]:
        """The knockout's entrants, the top seed first; empty until it has begun."""
        return self.rounds[-1].seeds if self.rounds else []

    @property
    def league_rounds(self) -> list[Round]:
        """The rounds that pay points: all but a knockout's."""
        return [round_ for round_ in self.rounds if not round_.seeds]

    @property
    def knockout_only(self) -> bool:
        return self.settings.format in ELIMINATIONS

    def copy(self) -> "Tournament":
        """It shares what no transition changes in place, so it is far quicker than `deepcopy`."""

        @cache
        def table_copy(table: PairedTable) -> PairedTable:
            matches = [replace(match) for match in table.matches]
            return replace(table, absent=set(table.absent), matches=matches)

        @cache
        def round_copy(round_: Round) -> Round:
            tables, annulled = map(table_copy, round_.tables), map(table_copy, round_.annulled)
            return replace(round_, tables=list(tables), annulled=list(annulled))

        return replace(
            self,
            players={id_: replace(player) for id_, player in self.players.items()},
            teams={id_: replace(team) for id_, team in self.teams.items()},
            rounds=list(map(round_copy, self.rounds)),
            proposal=self.proposal and round_copy(self.proposal),
            tables={key: (round_copy(r), table_copy(t)) for key, (r, t) in self.tables.items()},
            notices=list(self.notices),
            requests=dict(self.requests),
        )

    def entrant(self, id_: str) -> Player | Team:
        found = self.players.get(id_) or self.teams.get(id_)
        if found is None:
            raise InputError(coded("tournament/no-such-entrant", id=quote(id_)))
        return found

    def player(self, id_: str) -> Player:
        if id_ not in self.players:
            raise InputError(coded("tournament/no-such-player", id=quote(id_)))
        return self.players[id_]

    def proposed(self) -> Round:
        if self.proposal is None:
            raise InputError(coded("tournament/no-proposal"))
        return self.proposal

    def drop_proposal(self, discard: Discard) -> None:
        if self.proposal:
            self.proposal, self.discard = None, discard

    def number_of(self, round_: Round) -> int:
        """A round that is wholly annulled keeps the number that it started with."""
        return self.rounds.index(round_) + 1 if round_.tables else round_.number_at_start

    def paired_ever(self) -> set[str]:
        """The players and teams that have had a part in a round, even in an annulled one."""
        rounds = {*self.rounds, *(round_ for round_, _ in self.tables.values())}
        return {id_ for round_ in rounds for id_ in round_.entrants()}

    def table(self, key: str) -> tuple[Round, PairedTable]:
        if key not in self.tables:
            raise InputError(coded("tournament/no-such-table", key=quote(key)))
        return self.tables[key]

    def match(self, key: str) -> tuple[Round, PairedTable, ScheduledMatch]:
        if found := self.tables.get(key.rpartition("-")[0]):
            for match in found[1].matches:
                if match.key == key:
                    return *found, match
        raise InputError(coded("tournament/no-such-match", key=quote(key)))

    def matches(self) -> Iterator[tuple[Round, PairedTable, ScheduledMatch]]:
        for round_, table in self.tables.values():
            for match in table.matches:
                yield round_, table, match

    def ready_players(self) -> list[Player]:
        """Who can be seated now, the top seed first."""
        ready = (
            player
            for player in self.players.values()
            if player.status == ACTIVE and (player.checked_in or not self.settings.check_in)
        )
        return sorted(ready, key=lambda player: (player.rating is None, -(player.rating or 0)))

    def line_ups(self) -> dict[str, list[str]]:
        """The ready players of each team that is still in and has any."""
        ready = {player.id for player in self.ready_players()}
        line_ups: dict[str, list[str]] = {t.id: [] for t in self.teams.values()}
        for player in self.players.values():
            if player.id in ready and player.team and self.teams[player.team].status == ACTIVE:
                line_ups[player.team].append(player.id)
        return {team: members for team, members in line_ups.items() if members}

    def ready(self) -> list[str]:
        """The entrants who can be paired now, the top seed first."""
        return list(self.line_ups()) if self.duplicate else [p.id for p in self.ready_players()]

    def labels(self) -> dict[str, str]:
        """A name for each player and team that tells namesakes apart, the same for everyone."""
        namesakes = Counter(player.name for player in self.players.values())
        return {team.id: team.name for team in self.teams.values()} | {
            id_: f"{player.name} (#{id_[1:]})" if namesakes[player.name] > 1 else player.name
            for id_, player in self.players.items()
        }

    def chance(self, purpose: str) -> random.Random:
        """A generator that is the same for the same purpose, and does not reveal the seed."""
        return random.Random(sha256(b"matchlog draw\n", self.seed, purpose.encode()))
