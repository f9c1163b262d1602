"""A tournament's state. Only `machine` changes it."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from matchlog.core.errors import InputError
from matchlog.core.text import quote
from matchlog.core.wording import coded
from matchlog.log.signing import sha256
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
    starts_at_ms: int = 0
    ends_at_ms: int | None = None
    time_called: bool = False
    deal_seed: bytes = field(default=b"", repr=False)
    deal_closed: bool = False
    """Every team has played, forfeited or withdrawn. A deal never opens again."""

    @property
    def done(self) -> bool:
        return all(table.done for table in self.tables)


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
    teams: dict[str, Team] = field(default_factory=dict)
    rounds: list[Round] = field(default_factory=list)
    proposal: Round | None = None
    tables: dict[str, tuple[Round, PairedTable]] = field(default_factory=dict)
    """Every table that was ever started, by key. Unlike `rounds`, it keeps annulled ones."""
    paused_at_ms: int | None = None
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
            return replace(round_, tables=list(map(table_copy, round_.tables)))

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
        """A name for each player and team that tells namesakes apart."""
        namesakes: dict[str, list[Player]] = {}
        for player in self.players.values():
            namesakes.setdefault(player.name, []).append(player)
        labels = {team.id: team.name for team in self.teams.values()}
        for name, players in namesakes.items():
            for player in players:
                mark = player.external_id or f"#{player.id[1:]}"
                labels[player.id] = f"{name} ({mark})" if len(players) > 1 else name
        return labels

    def chance(self, purpose: str) -> random.Random:
        """A generator that is the same for the same purpose, and does not reveal the seed."""
        return random.Random(sha256(b"matchlog draw\n", self.seed, purpose.encode()))
