"""The parts of a report that describe rounds, tables and matches."""

from matchlog.tournament.commands.scheduling import boards_public
from matchlog.tournament.commands.timekeeping import forfeits_at_ms
from matchlog.tournament.formats.standings import compare_teams, table_places
from matchlog.tournament.reports.schema import Call, MatchReport, RoundReport, TableReport
from matchlog.tournament.state import Round, Tournament
from matchlog.tournament.tables import PairedTable, ScheduledMatch


def round_report(
    tournament: Tournament, round_: Round, number: int, titles: dict[str, str]
) -> RoundReport:
    sealed = tournament.duplicate and not round_.deal_closed
    compared = compare_teams(tournament, round_) if round_.deal_closed else {}

    def table_report(table: PairedTable) -> TableReport:
        has_places = table.done and not (sealed or table.annulled)
        places = _places(tournament, table, compared) if has_places else []
        return _table(table, titles.get(table.node, ""), places, sealed)

    byes = [table for table in round_.tables if table.bye]
    return RoundReport(
        number=number,
        knockout=bool(round_.seeds),
        tables=[table_report(table) for table in round_.tables if not table.bye],
        byes=[table.entrants[0] for table in byes],
        warnings=list(round_.warnings),
        done=round_.done,
        starts_at_ms=round_.starts_at_ms,
        ends_at_ms=round_.ends_at_ms,
        time_called=round_.time_called,
        sealed=sealed,
        boards_public=bool(round_.index) and boards_public(tournament, round_),
        annulled=[table_report(table) for table in round_.annulled if not table.bye],
        requested_byes=[table.entrants[0] for table in byes if table.requested],
    )


def calls(tournament: Tournament) -> list[Call]:
    found = [
        Call(
            match=match.key,
            match_id=match.match_id,
            round=tournament.number_of(round_),
            table=table.number,
            players=[table.seats(match)[seat] for seat in match.observed.calling_seats],
            since_ms=match.called_at_ms,
        )
        for round_, table, match in tournament.matches()
        if match.called_at_ms is not None
    ]
    return sorted(found, key=lambda call: call.since_ms)


def _table(table: PairedTable, title: str, places: list[int], sealed: bool) -> TableReport:
    live, half_wins = table.live_match, {} if table.members else table.half_wins(table.games())
    return TableReport(
        number=table.number,
        key=table.key,
        title=title,
        node=table.node,
        entrants=list(table.entrants),
        members=list(table.members),
        absent=[entrant for entrant in table.entrants if entrant in table.absent],
        done=table.done,
        places=places,
        series=[count / 2 for count in half_wins.values()],
        matches=[_match(table, match, sealed) for match in table.matches],
        state=table.state,
        ends_at_ms=table.ends_at_ms if live else None,
        forfeits_at_ms=forfeits_at_ms(table),
        paused_at_ms=table.clock.stopped_at_ms if live else None,
        held_since_ms=live.held_since_ms if live else None,
        stand_ins={id_: person.name for id_, person in table.stand_ins().items()},
    )


def _places(
    tournament: Tournament, table: PairedTable, compared: dict[str, tuple[int, int, int]]
) -> list[int]:
    if table.members:
        return [compared[table.entrants[0]][2] + 1]
    return table_places(tournament, table)


def _match(table: PairedTable, match: ScheduledMatch, sealed: bool) -> MatchReport:
    seats = list(table.seats(match))
    shown = MatchReport(match.key, match.match_id, "waiting", seats, match.corrected)
    if match.cancelled:
        shown.state = "cancelled"
    elif result := match.result:
        shown.state = "over"
        if not sealed:
            shown.places, shown.scores = list(result.places), list(result.scores)
            shown.rank = list(result.rank)
            shown.won = result.won if result.HasField("won") else None
    elif match.begun:
        shown.state = "playing"
    return shown
