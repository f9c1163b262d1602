"""The schema of a tournament's report. `encoding` turns one into JSON, with these field names.

It holds no seed and no person's id. Players and teams are given by id, and names are users' text.
"""

from typing import Literal

from msgspec import Struct

from matchlog.tournament.tables import TableState

NextStep = Literal["enter", "pair", "start", "wait", "done"]


class Entrant(Struct):
    """A player or a team."""

    id: str
    name: str
    label: str
    """The name, with the player's number added if another has the same one."""
    status: str
    """Active, withdrawn or disqualified, in lower case."""
    checked_in: bool = False
    bot: bool = False
    team: str = ""
    members: list[str] = []
    external_id: str = ""
    """The organizer's own id for them. For the staff alone."""
    excused: bool = False
    """They have asked for a bye in the next round."""
    removable: bool = False
    """They have been in no round."""


class MatchReport(Struct):
    key: str
    match_id: str
    state: Literal["waiting", "playing", "over", "cancelled"]
    seats: list[str]
    corrected: bool
    places: list[int] = []
    scores: list[int] = []
    rank: list[int] = []
    won: bool | None = None
    """Whether a team won."""


class TableReport(Struct):
    number: int
    key: str
    title: str
    node: str
    entrants: list[str]
    members: list[str]
    absent: list[str]
    done: bool
    places: list[int]
    """The entrants' places, once done. A knockout has no ties. A team's is among all teams."""
    series: list[float]
    """Each entrant's games won so far; at larger tables, rivals beaten. A tie is a half."""
    matches: list[MatchReport]
    state: TableState
    ends_at_ms: int | None
    """Later than its round's if an arbiter paused it, or it was given time."""
    forfeits_at_ms: int | None
    """When whoever has not sat down forfeits."""
    paused_at_ms: int | None
    """Set while its clock stands. Read the two times above against this, and not against now."""
    held_since_ms: int | None
    """Set while an arbiter's own pause lasts."""
    stand_ins: dict[str, str]
    """By player: who has their seat instead, or "" until someone has."""


class RoundReport(Struct):
    number: int
    knockout: bool
    tables: list[TableReport]
    byes: list[str]
    warnings: list[str]
    done: bool
    starts_at_ms: int
    ends_at_ms: int | None
    """While paused, the time left is this less the report's `paused_at_ms`."""
    time_called: bool
    sealed: bool
    """A duplicate deal that is still open. Its results are left out."""
    boards_public: bool
    annulled: list[TableReport]
    requested_byes: list[str]
    """Those of `byes` who asked for it."""
    left_out: list[str] = []
    """In a proposal: those who have come since it was made."""


class CriterionReport(Struct):
    name: str
    value: float
    working: str
    """The calculation, written out."""


class Standing(Struct):
    rank: int
    id: str
    name: str
    label: str
    group: str
    status: str
    played: int
    points: float
    figures: list[CriterionReport]


class BracketNode(Struct):
    id: str
    side: str
    """W for winners, L for losers, F for the final and R for its reset."""
    level: int
    title: str
    sources: list[tuple[str, int]]
    """A node and a finishing position there, from 0; with no node, a seed."""
    entrants: list[str | None]
    finish: list[str]
    table: str


class Notice(Struct):
    kind: str
    """Announced, corrected, forfeited or status_changed, in lower case."""
    time_ms: int
    by: str
    text: str
    reason: str
    index: int
    """Of its entry, by which an announcement is retracted."""
    consequence: str
    """Says so if a correction has annulled later tables, and is otherwise empty."""


class Call(Struct):
    """A call for an arbiter that has not been answered."""

    match: str
    match_id: str
    round: int
    table: int
    players: list[str]
    since_ms: int


class Report(Struct):
    id: str
    name: str
    game: str
    format: str
    seed_hash: str
    next_step: NextStep
    """What the organizer is asked for."""
    obstacle: str
    """Why no round can be paired now; empty if one can."""
    warnings: list[str]
    planned_rounds: int
    estimate_ms: int
    """How long the rounds that are not done should take."""
    paused_at_ms: int | None
    players: list[Entrant]
    teams: list[Entrant]
    rounds: list[RoundReport]
    proposal: RoundReport | None
    standings: list[Standing]
    bracket: list[BracketNode]
    notices: list[Notice]
    calls: list[Call]
    """The oldest first. For the staff alone, as is the next field."""
    discarded: str
    """Why the last proposal was dropped, until another is made."""
