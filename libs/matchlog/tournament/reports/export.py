"""A tournament's results as files. No cell of a user's text is ever a formula."""

import io
from collections.abc import Sequence
from decimal import Decimal

import msgspec
import xlsxwriter  # type: ignore[import-untyped]

from matchlog.core.csv_file import write_csv
from matchlog.tournament.reports.encoding import to_data
from matchlog.tournament.reports.schema import Entrant, Report, TableReport

Cell = str | float | None
Sheet = list[Sequence[Cell]]
Record = dict[str, Cell]


def to_json(report: Report) -> bytes:
    return msgspec.json.format(msgspec.json.encode(to_data(report))) + b"\n"


def to_csv(report: Report) -> bytes:
    """The standings."""
    return write_csv(map(_rounded, row) for row in _full_standings_sheet(report))


def _rounded(cell: Cell) -> str | Decimal | None:
    if cell is None or isinstance(cell, str):
        return cell
    return Decimal(f"{cell:.4f}".rstrip("0").rstrip("."))


def to_xlsx(report: Report) -> bytes:
    """The standings, every table's result, and the working of every figure: a sheet each."""
    sheets = {
        "Standings": _full_standings_sheet(report),
        "Results": _results_sheet(report),
        "Working": _working_sheet(report),
    }
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        bold = workbook.add_format({"bold": True})
        for title, rows in sheets.items():
            sheet = workbook.add_worksheet(title)
            for y, row in enumerate(rows):
                for x, cell in enumerate(row):
                    if isinstance(cell, str):
                        sheet.write_string(y, x, cell, None if y else bold)
                    elif cell is not None:
                        sheet.write_number(y, x, round(cell, 4))
            sheet.freeze_panes(1, 0)
            sheet.autofit()
    return file.getvalue()


def standings_sheet(report: Report) -> Sheet:
    """A header and a row for each entrant, without the columns that this event leaves empty."""
    labels = {player.id: player.label for player in report.players}
    members = {team.id: ", ".join(labels[id_] for id_ in team.members) for team in report.teams}
    records: list[Record] = []
    for row in report.standings:
        record: Record = {
            "Group": row.group,
            "Rank": row.rank,
            "Name": row.label,
            "Members": members.get(row.id),
            "Played": row.played,
        }
        for figure in row.figures:
            record[figure.name.capitalize()] = (
                figure.working if figure.name == "knockout" else figure.value
            )
        records.append(record | {"Status": None if row.status == "active" else row.status})
    return _sheet_of(records) if records else [["Rank", "Name"]]


def _sheet_of(records: Sequence[Record]) -> Sheet:
    titles = dict.fromkeys(title for record in records for title in record)
    used = [t for t in titles if any(record.get(t) not in (None, "") for record in records)]
    return [used, *([record.get(title) for title in used] for record in records)]


def _full_standings_sheet(report: Report) -> Sheet:
    """The standings, followed by the member ids and by each team's scores."""
    entrants = _entrants(report)
    deals = {
        f"Deal {round_.number} score": {
            t.entrants[0]: _score(t, t.entrants[0]) for t in round_.tables
        }
        for round_ in report.rounds
        if report.teams
    }
    records: list[Record] = []
    for row in report.standings:
        scores = {title: by_team.get(row.id) for title, by_team in deals.items()}
        known = [score for score in scores.values() if score is not None]
        ids = _member_ids(entrants, entrants[row.id].members or [row.id])
        records.append({"Member id": ids, **scores, "Total score": sum(known) if known else None})
    return [[*a, *b] for a, b in zip(standings_sheet(report), _sheet_of(records), strict=True)]


def _results_sheet(report: Report) -> Sheet:
    entrants = _entrants(report)
    rows: Sheet = [("Round", "Table", "Name", "Place", "Note", "Matches", "Score", "Member id")]
    for round_ in report.rounds:
        for table in round_.tables:
            matches = " ".join(m.match_id for m in table.matches if m.state == "over").strip()
            for seat, id_ in enumerate(table.entrants):
                place = table.places[seat] if table.places else None
                note = "forfeited" if id_ in table.absent else table.title
                result = (entrants[id_].label, place, note, matches, _score(table, id_))
                ids = _member_ids(entrants, table.members or [id_])
                rows.append((round_.number, table.number, *result, ids))
        for id_ in round_.byes:
            note = "requested bye" if id_ in round_.requested_byes else "bye"
            result = (entrants[id_].label, None, note, "", None)
            rows.append((round_.number, None, *result, _member_ids(entrants, [id_])))
    return rows if any(row[-1] for row in rows[1:]) else [row[:-1] for row in rows]


def _entrants(report: Report) -> dict[str, Entrant]:
    return {entrant.id: entrant for entrant in (*report.players, *report.teams)}


def _member_ids(entrants: dict[str, Entrant], players: Sequence[str]) -> str | None:
    """A dash stands for a member who has none, so that the ids are in step with the names."""
    ids = [entrants[player].external_id for player in players]
    return ", ".join(id_ or "–" for id_ in ids) if any(ids) else None


def _score(table: TableReport, entrant: str) -> int | None:
    """What an entrant scored in a table's games. Every seat of a team has the team's score."""
    scores = [
        match.scores[0 if table.members else match.seats.index(entrant)]
        for match in table.matches
        if match.scores and (table.members or entrant in match.seats)
    ]
    return sum(scores) if scores else None


def _working_sheet(report: Report) -> Sheet:
    rows = ((s.label, f.name, f.value, f.working) for s in report.standings for f in s.figures)
    return [("Name", "Figure", "Value", "How it arose"), *rows]
