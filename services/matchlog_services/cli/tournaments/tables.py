"""`tournament tables`, and the reminders of the tables that wait for the staff."""

from dataclasses import dataclass, field

from matchlog.tournament.reports.schema import Report
from matchlog.v1.tournament_pb2 import TournamentView
from matchlog_services.cli.terminal import say
from matchlog_services.cli.tournaments.printing import duration, labels_of

_COLOURS = {"called": "red", "paused": "yellow"}


@dataclass
class TableRow:
    """A match that is open, or from which a player is calling. The fields are the JSON's keys."""

    table: str
    match_id: str
    state: str
    players: list[str]
    calling: list[str]
    absent: list[str] = field(default_factory=list)
    over: bool = True
    stand_ins: dict[str, str] = field(default_factory=dict)
    ends_at_ms: int | None = None
    forfeits_at_ms: int | None = None
    paused_at_ms: int | None = None


def table_rows(event: Report, view: TournamentView) -> list[TableRow]:
    labels, calls = labels_of(event), {call.match: call for call in event.calls}
    tables = (table for round_ in event.rounds for table in round_.tables)
    in_play = {table.matches[-1].key: table for table in tables if not table.done}
    rows = []
    for live in view.live_tables:
        table, call = in_play.get(live.match), calls.get(live.match)
        row = TableRow(
            table=f"{live.round}.{live.table}",
            match_id=live.info.match_id,
            state=table.state if table else "called",
            players=[labels[player] for player in live.players],
            calling=[labels[player] for player in call.players] if call else [],
        )
        if table:
            seats = zip(row.players, live.info.seats, strict=True)
            row.absent = [name for name, seat in seats if not seat.HasField("person")]
            row.stand_ins = {labels[player]: name for player, name in table.stand_ins.items()}
            row.over, row.paused_at_ms = False, table.paused_at_ms
            row.ends_at_ms, row.forfeits_at_ms = table.ends_at_ms, table.forfeits_at_ms
        if table or call:  # The report can be a moment newer than the live tables.
            rows.append(row)
    return rows


def print_tables(rows: list[TableRow], now_ms: int) -> None:
    for row in rows:
        line = f"{row.table:<5} {row.match_id}  {row.state:<7}  {', '.join(row.players)}"
        say(line, _COLOURS.get(row.state, ""))
        if remarks := _remarks(row, row.paused_at_ms or now_ms):
            say(f"{'':<5} {'; '.join(remarks)}", "dim")
    if not rows:
        say("No table is in play.")


def _remarks(row: TableRow, clock_ms: int) -> list[str]:
    found = ["the match is over"] if row.over else []
    if row.ends_at_ms is not None:
        found.append(f"{duration(row.ends_at_ms - clock_ms)} left")
    if row.absent:
        found.append(f"not seated: {', '.join(row.absent)}")
        if row.forfeits_at_ms is not None:
            found.append(f"a forfeit in {duration(row.forfeits_at_ms - clock_ms)}")
    found += [f"{name or 'someone'} stands in for {who}" for who, name in row.stand_ins.items()]
    if row.calling:
        found.append(f"calling: {', '.join(row.calling)}")
    return found


def print_reminders(event: Report, view: TournamentView) -> None:
    """Calls, an arbiter's pauses and undecided rulings, each with the command that settles it."""
    labels = labels_of(event)
    for call in event.calls:
        names, age = ", ".join(map(labels.__getitem__, call.players)), view.now_ms - call.since_ms
        say(f"Table {call.round}.{call.table} has called for {duration(age)} ({names}):", "red")
        say(f"  matchlog arbiter note {call.match_id} --reason TEXT", "cyan")
    for round_ in event.rounds:
        for table in round_.tables:
            if table.held_since_ms is not None:
                age = view.now_ms - table.held_since_ms
                where = f"{round_.number}.{table.number}"
                say(f"Table {where} has been paused for {duration(age)}:", "yellow")
                say(f"  matchlog arbiter resume {table.matches[-1].match_id} --reason TEXT", "cyan")
    for question in view.questions:
        what = f"match {question.match} has no result, since"
        if question.HasField("ruling"):
            what = f"{question.ruling.name} ruled on match {question.match}, but"
        say(f"To decide with `correct`: {what} {question.problem}.", "yellow")
