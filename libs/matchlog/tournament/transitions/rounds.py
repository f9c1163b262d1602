"""Entries that pair a round, start it, and say what becomes of its tables."""

from matchlog.log.deal import mix_deal
from matchlog.tournament.clock import Clock
from matchlog.tournament.formats.knockout import finishing_order
from matchlog.tournament.state import Discard, Round, Tournament
from matchlog.tournament.tables import PairedTable
from matchlog.tournament.transitions import clocks
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry


def paired(tournament: Tournament, entry: Entry) -> None:
    step, tables = entry.paired, []
    for number, pairing in enumerate(step.tables, 1):
        bye = len(pairing.entrants) == 1 and not tournament.duplicate
        entrants = pairing.entrants
        tables.append(
            PairedTable(
                list(entrants), pairing.node, bye, number, tuple(entrants), pairing.requested
            )
        )
    groups = [list(group.entrants) for group in step.groups]
    tournament.proposal = Round(tables, list(step.warnings), list(step.seeds), groups)
    tournament.discard = None


def swapped(tournament: Tournament, entry: Entry) -> None:
    first, second = entry.swapped.first, entry.swapped.second
    for table in tournament.proposed().tables:
        entrants = [{first: second, second: first}.get(e, e) for e in table.entrants]
        table.swapped |= set(entrants) != set(table.entrants)
        table.entrants = entrants


def started(tournament: Tournament, entry: Entry) -> None:
    round_, settings = tournament.proposed(), tournament.settings
    round_.index, round_.number_at_start = entry.index, len(tournament.rounds) + 1
    round_.starts_at_ms = entry.wall_time_ms + entry.started.countdown_ms
    round_.clock = Clock(round_.starts_at_ms, running_since_ms=entry.wall_time_ms)
    round_.limit_ms = settings.round_limit_ms or None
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
        table.clock, table.limit_ms = round_.clock, round_.limit_ms
        if table.requested:
            tournament.player(table.entrants[0]).excused = False
        table.play_on()
        tournament.tables[table.key] = round_, table
    tournament.rounds.append(round_)
    tournament.proposal = None


def progressed(tournament: Tournament, entry: Entry) -> None:
    step = entry.progressed.step
    _, table, match = tournament.match(entry.progressed.match)
    if step == Entry.STEP_OPENED and match.live:
        clocks.start_seating(table, match, tournament.settings.no_show_ms, entry.wall_time_ms)
    match.match_id = match.match_id or entry.progressed.match_id
    match.begun |= step == Entry.STEP_BEGUN
    match.closed |= step == Entry.STEP_CLOSED


def observed(tournament: Tournament, entry: Entry) -> None:
    _, table, match = tournament.match(entry.observed.match)
    if not entry.observed.calling_seats:
        match.called_at_ms = None
    elif match.called_at_ms is None:
        match.called_at_ms = entry.wall_time_ms
    match.observed = entry.observed
    match.callers = tuple(entry.observed.calling_seats) or match.callers
    clocks.follow_pauses(tournament, table, entry.wall_time_ms)


def reported(tournament: Tournament, entry: Entry) -> None:
    _, table, match = tournament.match(entry.reported.match)
    match.result, match.begun = entry.reported.result, True
    table.play_on()


def forfeited(tournament: Tournament, entry: Entry) -> None:
    forfeit = entry.forfeited
    _, table = tournament.table(forfeit.table)
    if table.done:
        tournament.drop_proposal(Discard(entry))
    table.absent |= {forfeit.entrant, *forfeit.others}
    table.abandoned |= forfeit.ends_table
    table.play_on()


def corrected(tournament: Tournament, entry: Entry) -> None:
    correction = entry.corrected
    _, table, match = tournament.match(correction.match)
    table.kept_order = (
        finishing_order(tournament, table) if correction.later_kept and table.node else None
    )
    if match.cancelled:  # A ruling on a cancelled match reverses the forfeit that cancelled it.
        table.absent -= set(match.entrants) & set(tournament.ready())
        table.abandoned = False
        for replacement in table.matches[table.matches.index(match) + 1 :]:
            replacement.cancelled = True
    match.cancelled, match.corrected = not correction.HasField("result"), True
    match.result = None if match.cancelled else correction.result
    if correction.HasField("limit_ms"):
        table.limit_ms, table.replay_limit_ms, table.time_called = None, correction.limit_ms, False
    table.play_on()
    if table.live_match and table.live_match.match_id:  # A later game of its series is open.
        clocks.start_replay_limit(table, entry.wall_time_ms)
    for key in correction.annulled:
        round_, annulled = tournament.table(key)
        round_.tables.remove(annulled)
        round_.annulled.append(annulled)
        annulled.annulled = True
        annulled.play_on()
    tournament.rounds = [round_ for round_ in tournament.rounds if round_.tables]
    tournament.drop_proposal(Discard(entry))
