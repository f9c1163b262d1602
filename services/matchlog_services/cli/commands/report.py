"""`matchlog report MATCH --out FILE`: a self-contained HTML page to send to the players."""

import io
from argparse import Namespace
from collections.abc import Iterable, Iterator
from html import escape
from typing import Any

from rich.console import Console

from matchlog.core.errors import InputError
from matchlog.core.phrases import seat_name
from matchlog.core.text import printable
from matchlog.log.audit import audit
from matchlog.log.history import History
from matchlog.log.info import seat_names
from matchlog.log.match import Match
from matchlog.log.order_causes import voided_words
from matchlog.log.record import BrokenLog
from matchlog_services.cli.audit_report import AuditOptions, Report, check, findings, public_keys
from matchlog_services.cli.dispatch import CHECK_FAILED
from matchlog_services.cli.entries import entry_json
from matchlog_services.cli.explanation import around, explain, timing_words
from matchlog_services.cli.files import check_not_input, save
from matchlog_services.cli.inputs import load_export, match_id_of
from matchlog_services.cli.terminal import clock, say

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1d232b; background: #fff; max-width: 64rem;
  margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
.verdict { padding: .25rem 1rem; border-left: 6px solid #0b6b62; background: #eef7f5 }
.verdict.failed { border-color: #b3261e; background: #fbeeed }
.positions { display: flex; flex-wrap: wrap; gap: 0 2rem }
figure { margin: 0; max-width: 100% } figcaption { font-weight: 600 }
pre { font: 11px/1.2 ui-monospace, Menlo, "DejaVu Sans Mono", monospace; overflow-x: auto }
table { border-collapse: collapse; width: 100% } tr.marked { background: #fff3cd }
th, td { padding: .15rem .6rem; border-bottom: 1px solid #e3dfd4; text-align: left }
td:nth-child(-n + 2) { white-space: nowrap; font-variant-numeric: tabular-nums; width: 1% }
"""


async def run(arguments: Namespace) -> int:
    check_not_input(arguments.out, [arguments.match, *arguments.receipts])
    export = await load_export(arguments.match, arguments)
    terms = AuditOptions(public_keys(arguments.key), arguments.receipts)
    report = check(export, terms, match_id_of(arguments.match))
    if "error" in report:
        raise InputError(f"cannot check {arguments.match}: {report['error']}")
    try:
        history = audit(export).history
    except BrokenLog:
        history = None  # Then there is only the verdict to show.
    save(arguments.out, _page(report, history, arguments.at).encode())
    say(f"Saved {arguments.out}. The audit {'passed' if report['passed'] else 'FAILED'}.")
    return 0 if report["passed"] else CHECK_FAILED


def _page(report: Report, history: History | None, asked: list[int]) -> str:
    title = f"Report on {history.head.info.match_id}" if history else "Report on a broken export"
    parts = [_tag("h1", title), _verdict(report)]
    if history:
        marked = [file["marked_entry"] for file in report.get("receipts", ())]
        blamed = [index for index in range(len(history)) if index in (*marked, report.get("entry"))]
        disputed = sorted({*asked, *blamed})
        entries = [entry_json(match) for match in history.walk()]
        rulings = [entry for entry in entries if entry["cause"] in ("called", "ruling")]
        parts += [_standing(history.head)]
        parts += [part for index in disputed for part in _disputed(history, index)]
        parts += [_tag("h2", "Rulings"), _table(rulings, []) if rulings else _tag("p", "None.")]
        parts += [_tag("h2", "Timeline"), _table(entries, disputed)]
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        "<meta http-equiv=Content-Security-Policy"
        " content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"{_tag('title', title)}<style>{_STYLE}</style><main>{''.join(parts)}</main></html>\n"
    )


def _verdict(report: Report) -> str:
    if report["passed"]:
        return f'<div class="verdict"><h2>The audit passed</h2>{_list(findings(report))}</div>'
    return (
        f'<div class="verdict failed"><h2>The audit failed</h2>{_list([report["problem"]])}</div>'
    )


def _standing(match: Match) -> str:
    names, result = seat_names(match.info), match.info.result
    lines = [f"Seat {seat}: {seat_name(seat, names)}" for seat in range(len(names))]
    title = _tag("h2", match.table.game.title)
    if match.info.HasField("voided"):
        return title + _list(lines) + _tag("p", voided_words(match.info.voided))
    for seat, (place, score) in enumerate(zip(result.places, result.scores, strict=True)):
        outcome = ("won" if result.won else "lost") if result.HasField("won") else f"place {place}"
        lines[seat] += f", {outcome}, score {score}"
    return title + _list(lines)


def _disputed(history: History, index: int) -> Iterator[str]:
    facts = explain(history, index, None)
    yield _tag("h2", f"Entry {index}, at {clock(facts['entry']['time_ms'])}")
    yield _tag("p", " ".join([f"{facts['entry']['words']}.", *timing_words(facts["timing"])]))
    yield _list(
        effect["words"] + (f" (rule: {effect['rule']})" if effect["rule"] else "")
        for effect in facts["effects"]
    )
    figures = map(_figure, ("Before", "After"), around(history, index))
    yield f'<div class="positions">{"".join(figures)}</div>'


def _figure(caption: str, match: Match) -> str:
    if not match.position:
        return ""
    page = Console(file=io.StringIO(), width=80, record=True, markup=False, highlight=False)
    page.print(match.table.game.draw(match.position.view(None), seat_names(match.info)))
    drawing = page.export_html(code_format="{code}", inline_styles=True)
    return f"<figure>{_tag('figcaption', caption)}<pre>{drawing}</pre></figure>"


def _table(entries: Iterable[dict[str, Any]], marked: list[int]) -> str:
    rows = (
        ('<tr class="marked">' if entry["index"] in marked else "<tr>")
        + "".join(
            _tag("td", cell) for cell in (entry["index"], clock(entry["time_ms"]), entry["words"])
        )
        for entry in entries
    )
    return f"<table><tr><th>No.<th>Time<th>What{''.join(rows)}</table>"


def _list(items: Iterable[str]) -> str:
    return f"<ul>{''.join(_tag('li', item) for item in items)}</ul>"


def _tag(name: str, text: object) -> str:
    return f"<{name}>{escape(printable(str(text)))}</{name}>"
