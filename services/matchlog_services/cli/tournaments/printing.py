"""Prints a tournament's rounds and standings."""

from collections.abc import Sequence
from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

from matchlog.core.text import printable
from matchlog.tournament.reports.export import standings_sheet
from matchlog.tournament.reports.schema import Notice, Report, RoundReport, TableReport
from matchlog_services.cli.columns import print_table
from matchlog_services.cli.terminal import say, section


def notice_words(notice: Notice) -> str:
    return f"{notice.text} {notice.consequence}".rstrip()


def labels_of(event: Report) -> dict[str, str]:
    return {entrant.id: entrant.label for entrant in (*event.players, *event.teams)}


def duration(time_ms: int) -> str:
    minutes, seconds = divmod(max(0, -(-time_ms // 1000)), 60)
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"


def print_round(event: Report, round_: RoundReport) -> None:
    labels, proposed = labels_of(event), ", proposed" if round_ is event.proposal else ""
    section(f"{'Deal' if event.teams else 'Round'} {round_.number}{proposed}")
    for table in (*round_.tables, *round_.annulled):
        state = "" if proposed or table.state == "finished" else f"   [{table.state}]"
        say(f"{table.title or f'Table {table.number}'}: {_table_line(table, labels)}{state}")
    if round_.byes:
        byes = (
            labels[id_] + " (requested)" * (id_ in round_.requested_byes) for id_ in round_.byes
        )
        say(f"Bye: {', '.join(byes)}", "dim")
    warn(round_.warnings)


def _table_line(table: TableReport, labels: dict[str, str]) -> str:
    names = [labels[id_] + " (forfeit)" * (id_ in table.absent) for id_ in table.entrants]
    if not table.places or table.absent == table.entrants:
        return " – ".join(names)
    finish = sorted(zip(table.places, names, strict=True), key=lambda seat: seat[0])
    line = "   ".join(f"{place}. {name}" for place, name in finish)
    played = [match for match in table.matches if match.state == "over"]
    if table.members and played and played[-1].scores:
        line += f", score {played[-1].scores[0]}"
    elif len(played) > 1:
        line += f"   ({'–'.join(f'{won:g}' for won in sorted(table.series, reverse=True))})"
    return line


def print_standings(event: Report) -> None:
    section("Standings")
    print_sheet(standings_sheet(event), leave_out="Knockout")


def print_sheet(sheet: Sequence[Sequence[Any]], leave_out: str = "") -> None:
    shown = [index for index, title in enumerate(sheet[0]) if title != leave_out]
    header, *rows = ([row[index] for index in shown] for row in sheet)
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for index, title in enumerate(header):
        words = any(isinstance(row[index], str) for row in rows)
        heading = title.replace("-", " ")  # So that it can wrap.
        table.add_column(heading, justify="left" if words else "right")
    for row in rows:
        table.add_row(*map(_cell, row))
    print_table(table)


def _cell(value: str | float | None) -> Text:
    if isinstance(value, str):
        return Text(printable(value))
    return Text("" if value is None else f"{round(value, 2):g}")


def warn(warnings: Sequence[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}", "yellow")
