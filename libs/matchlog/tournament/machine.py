"""The state machine, which folds a tournament's entries into a `Tournament`.

Every decision (a pairing, a draw, what a correction annuls) is stored in its entry. Folding never
recomputes one, so a better pairing method cannot change an old tournament. After each entry:

- A started table has exactly one live match, unless it is done.
- Whoever has left has forfeited every table of theirs that was not done.
- Proposed pairings are dropped if one of their entrants has left, or a result has changed.
"""

from collections.abc import Callable, Iterable

from google.protobuf.message import DecodeError

from matchlog.core.errors import InputError, UnsupportedError
from matchlog.core.wording import coded
from matchlog.log.deal import mix_deal
from matchlog.log.record import BrokenLog
from matchlog.log.signing import sha256
from matchlog.tournament.settings import ALWAYS_EDITABLE, changed_settings
from matchlog.tournament.state import ACTIVE, Player, Round, Team, Tournament
from matchlog.tournament.tables import PairedTable
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry

FORMAT_VERSION = 2


def fold(stored: Iterable[bytes], until_ms: int | None = None) -> Tournament:
    """With `until_ms`, ignores the entries after that time, except the one that creates it."""
    tournament = Tournament()
    for data in stored:
        late = until_ms is not None and decode(data, tournament.length).wall_time_ms > until_ms
        if late and tournament.length:
            break
        apply(tournament, data)
    return tournament


def stamp(
    tournament: Tournament,
    entry: Entry,
    wall_ms: int,
    actor: str = "",
    request_id: str = "",
    actor_name: str = "",
) -> bytes:
    """The bytes to store for a command's entry, as the next of this tournament."""
    stamped = Entry(
        index=tournament.length,
        wall_time_ms=max(wall_ms, tournament.wall_time_ms),
        previous_hash=tournament.last_hash,
        actor=actor,
        request_id=request_id,
        actor_name=actor_name,
    )
    stamped.MergeFrom(entry)
    return stamped.SerializeToString()


def apply(tournament: Tournament, data: bytes) -> None:
    """Applies the next stored entry."""
    entry = decode(data, tournament.length)
    if (entry.index, entry.previous_hash) != (tournament.length, tournament.last_hash):
        raise BrokenLog(tournament.length, "it does not follow the entry before")
    cause = entry.WhichOneof("cause")
    if cause is None or entry.created.format_version > FORMAT_VERSION:
        raise UnsupportedError("this tournament needs a newer version of matchlog")
    if (cause == "created") != (entry.index == 0):
        raise BrokenLog(entry.index, "a tournament is created once, in its first entry")
    try:
        _TRANSITIONS[cause](tournament, entry)
    except InputError as error:
        raise BrokenLog(entry.index, str(error)) from None
    if cause in ("announced", "corrected", "forfeited", "status_changed"):
        tournament.notices.append(entry)
    if entry.request_id:
        tournament.requests[entry.actor, entry.request_id] = entry.request_digest
    if tournament.duplicate:
        for round_ in tournament.rounds:
            round_.deal_closed = round_.deal_closed or round_.done
    tournament.length += 1
    tournament.last_hash = sha256(data)
    tournament.wall_time_ms = entry.wall_time_ms


def decode(data: bytes, index: int) -> Entry:
    try:
        return Entry.FromString(data)
    except DecodeError:
        raise BrokenLog(index, "its bytes are not an entry") from None


def _created(tournament: Tournament, entry: Entry) -> None:
    created = entry.created
    tournament.id, tournament.settings = created.tournament_id, created.settings
    tournament.seed, tournament.commitment = created.seed, created.commitment
    tournament.version = created.format_version


def _configured(tournament: Tournament, entry: Entry) -> None:
    if not ALWAYS_EDITABLE.issuperset(changed_settings(tournament.settings, entry.configured)):
        tournament.proposal = None
    tournament.settings = entry.configured


def _registered(tournament: Tournament, entry: Entry) -> None:
    for new in entry.registered.players:
        id_ = f"p{len(tournament.players) + 1}"
        rating = new.rating if new.HasField("rating") else None
        player = Player(
            id_, new.name, new.person_id, new.external_id, rating, new.bot, new.house_bot
        )
        player.team, player.checked_in = _team_named(tournament, new.team), bool(new.house_bot)
        tournament.players[id_] = player
    _entrants_changed(tournament)


def _team_named(tournament: Tournament, name: str) -> str:
    if not name:
        return ""
    for team in tournament.teams.values():
        if team.name.casefold() == name.casefold():
            return team.id
    id_ = f"t{len(tournament.teams) + 1}"
    tournament.teams[id_] = Team(id_, name)
    return id_


def _linked(tournament: Tournament, entry: Entry) -> None:
    tournament.player(entry.linked.player).person_id = entry.linked.person_id


def _checked_in(tournament: Tournament, entry: Entry) -> None:
    for id_ in entry.checked_in.players:
        tournament.player(id_).checked_in = entry.checked_in.present
    tournament.randomness = sha256(tournament.randomness, entry.checked_in.randomness)
    _entrants_changed(tournament, () if entry.checked_in.present else entry.checked_in.players)


def _teamed(tournament: Tournament, entry: Entry) -> None:
    for member in entry.teamed.members:
        tournament.player(member.player).team = _team_named(tournament, member.team)
    _entrants_changed(tournament)


def _status_changed(tournament: Tournament, entry: Entry) -> None:
    entrant = tournament.entrant(entry.status_changed.id)
    entrant.status = entry.status_changed.status
    leaving = () if entrant.status == ACTIVE else (entrant.id,)
    for _, table in tournament.tables.values():
        if leaving and entrant.id in table.entrants and not table.done:
            table.absent.add(entrant.id)
            table.play_on()
    _entrants_changed(tournament, leaving)


def _entrants_changed(tournament: Tournament, leaving: Iterable[str] = ()) -> None:
    """Drops a proposal that has become invalid. A late entry keeps it, to save any swaps."""
    if proposal := tournament.proposal:
        paired = {entrant for table in proposal.tables for entrant in table.entrants}
        if tournament.duplicate or not paired.isdisjoint(leaving):
            tournament.proposal = None


def _paired(tournament: Tournament, entry: Entry) -> None:
    paired, tables = entry.paired, []
    for number, pairing in enumerate(paired.tables, 1):
        bye = len(pairing.entrants) == 1 and not tournament.duplicate
        entrants = pairing.entrants
        tables.append(
            PairedTable(
                list(entrants), pairing.node, bye, number, tuple(entrants), pairing.requested
            )
        )
    groups = [list(group.entrants) for group in paired.groups]
    tournament.proposal = Round(tables, list(paired.warnings), list(paired.seeds), groups)


def proposal_of(tournament: Tournament) -> Round:
    if tournament.proposal is None:
        raise InputError(coded("tournament/no-proposal"))
    return tournament.proposal


def _swapped(tournament: Tournament, entry: Entry) -> None:
    first, second = entry.swapped.first, entry.swapped.second
    for table in proposal_of(tournament).tables:
        swapped = [{first: second, second: first}.get(e, e) for e in table.entrants]
        table.swapped |= set(swapped) != set(table.entrants)
        table.entrants = swapped


def _started(tournament: Tournament, entry: Entry) -> None:
    round_, settings = proposal_of(tournament), tournament.settings
    round_.index = entry.index
    round_.starts_at_ms = entry.wall_time_ms + entry.started.countdown_ms
    if settings.round_limit_ms:
        round_.ends_at_ms = round_.starts_at_ms + settings.round_limit_ms
    if tournament.duplicate:
        added = (entry.index.to_bytes(4, "big"), tournament.randomness, entry.started.randomness)
        round_.deal_seed = mix_deal(tournament.seed, added)
    line_ups, ready = tournament.line_ups(), set(tournament.ready())
    in_cut = round_.seeds and settings.top_cut
    for table in round_.tables:
        table.key = f"{entry.index}-{table.number}"
        table.best_of = settings.cut_best_of if in_cut else settings.best_of
        table.members = tuple(line_ups.get(table.entrants[0], ()))
        table.absent = set(table.entrants) - ready
        table.play_on()
        tournament.tables[table.key] = round_, table
    tournament.rounds.append(round_)
    tournament.proposal = None


def _progressed(tournament: Tournament, entry: Entry) -> None:
    step = entry.progressed.step
    _, _, match = tournament.match(entry.progressed.match)
    match.match_id = match.match_id or entry.progressed.match_id
    match.begun |= step == Entry.STEP_BEGUN
    match.closed |= step == Entry.STEP_CLOSED


def _reported(tournament: Tournament, entry: Entry) -> None:
    _, table, match = tournament.match(entry.reported.match)
    match.result, match.begun = entry.reported.result, True
    table.play_on()


def _forfeited(tournament: Tournament, entry: Entry) -> None:
    _, table = tournament.table(entry.forfeited.table)
    table.absent.add(entry.forfeited.entrant)
    table.play_on()


def _corrected(tournament: Tournament, entry: Entry) -> None:
    correction = entry.corrected
    _, table, match = tournament.match(correction.match)
    table.kept_order = (
        table.order(tournament.seeds) if correction.later_kept and table.node else None
    )
    if match.cancelled:  # A ruling on a cancelled match reverses the forfeit that cancelled it.
        table.absent -= set(match.entrants) & set(tournament.ready())
        for stand_in in table.matches[table.matches.index(match) + 1 :]:
            stand_in.cancelled = True
    match.cancelled, match.corrected = not correction.HasField("result"), True
    match.result = None if match.cancelled else correction.result
    table.play_on()
    for key in correction.annulled:
        round_, annulled = tournament.table(key)
        round_.tables.remove(annulled)
        annulled.annulled = True
        annulled.play_on()
    tournament.rounds = [round_ for round_ in tournament.rounds if round_.tables]
    tournament.proposal = None


def _clock_changed(tournament: Tournament, entry: Entry) -> None:
    now_ms, change = entry.wall_time_ms, entry.clock_changed
    paused_at_ms = now_ms if tournament.paused_at_ms is None else tournament.paused_at_ms
    for round_ in tournament.rounds:
        if round_.ends_at_ms is not None and not round_.time_called:
            round_.ends_at_ms += now_ms - paused_at_ms + change.added_ms
    tournament.paused_at_ms = now_ms if change.paused else None


def _time_called(tournament: Tournament, entry: Entry) -> None:
    for round_ in tournament.rounds:
        if round_.index == entry.time_called.round:
            round_.time_called = True
            for table in round_.tables:
                table.time_called = True
                table.play_on()


def _revealed(tournament: Tournament, entry: Entry) -> None:
    tournament.revealed = True


_TRANSITIONS: dict[str, Callable[[Tournament, Entry], None]] = {
    "created": _created,
    "configured": _configured,
    "registered": _registered,
    "linked": _linked,
    "checked_in": _checked_in,
    "teamed": _teamed,
    "status_changed": _status_changed,
    "paired": _paired,
    "swapped": _swapped,
    "started": _started,
    "progressed": _progressed,
    "reported": _reported,
    "forfeited": _forfeited,
    "corrected": _corrected,
    "clock_changed": _clock_changed,
    "time_called": _time_called,
    "revealed": _revealed,
    "announced": lambda tournament, entry: None,
}
