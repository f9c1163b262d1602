"""The HTML report: one file, with no script and nothing to fetch."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from matchlog.core.text import printable
from matchlog.simulation.match import SimulatedMatch
from matchlog.simulation.plan import SimulationPlan
from matchlog.simulation.plots import histogram, interval_plot
from matchlog.simulation.sections import Section, SectionRow, heading, headline, notes, sections
from matchlog.simulation.summary import RATES, Summary, group_matches, result_of

_STYLE = """
:root { color-scheme: light dark; --accent: light-dark(#0b6b62, #4fd1bf);
  --soft: light-dark(#545d69, #a5afbc); --line: light-dark(#ddd8cc, #363e4a);
  --surface: light-dark(#fff, #1e232b); }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1040px; margin: 32px auto; padding: 0 16px;
  background: light-dark(#f4f1ea, #14171c); color: light-dark(#1d232b, #e9edf2); }
h1 { margin-bottom: 0; } h2 { margin: 0 0 12px; font-size: 18px; }
p { color: var(--soft); margin: 6px 0; overflow-wrap: anywhere; }
section { background: var(--surface); border-radius: 10px; padding: 20px; margin: 20px 0; }
.table { overflow-x: auto; }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { padding: 4px 10px; text-align: right; white-space: nowrap;
  border-bottom: 1px solid var(--line); }
tbody th { font-weight: normal; white-space: normal; } th:first-child { text-align: left; }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(420px, 100%), 1fr));
  gap: 0 32px; }
figure { margin: 20px 0 0; } figcaption { font-weight: 600; margin-bottom: 6px; }
text { font-size: 12px; fill: var(--soft); }
.grid { stroke: var(--line); } .zero { stroke: var(--soft); }
.interval, circle { stroke: var(--accent); stroke-width: 2; }
.sure, rect { fill: var(--accent); } .unsure { fill: var(--surface); }
"""


def to_html(
    plan: SimulationPlan, matches: Sequence[SimulatedMatch], summary: Summary, command: str
) -> str:
    title = _text(f"{plan.game.title}, simulated")
    parts = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{_STYLE}</style><h1>{title}</h1>",
        f"<p>{_text(headline(summary, plan.game.title))}</p>",
        f"<p><code>{_text(command)}</code></p>",
        f"<p>{_text(' '.join(notes(summary)))}</p>",
        *(_panel(one.title, _table(one), _interval_plots(one)) for one in sections(summary)),
        _panel("Spread", "", _histograms(plan, matches)),
        "</html>\n",
    ]
    return "\n".join(parts)


def _panel(title: str, table: str, plots: Iterable[str]) -> str:
    return f'<section><h2>{title}</h2>{table}<div class="plots">{"".join(plots)}</div></section>'


def _table(section: Section) -> str:
    measures = section.measures
    head = _cells("th", [*section.headings, *map(heading, measures)])
    body = "".join(
        f"<tr>{_cells('th', row.labels)}"
        f"{_cells('td', (section.cell(row, measure) for measure in measures))}</tr>"
        for row in section.rows
    )
    return f'<div class="table"><table><thead><tr>{head}</tr><tbody>{body}</table></div>'


def _interval_plots(section: Section) -> Iterator[str]:
    for measure in section.measures:
        rows = [row for row in section.rows if measure in row.measures]
        points = [(_label(section, row), row.measures[measure]) for row in rows]
        yield interval_plot(heading(measure), points, measure in RATES, section.is_change)


def _label(section: Section, row: SectionRow) -> str:
    """The labels that tell this row from the others."""
    words = {"players": "{}-player", "seat": "seat {}"}
    named = [
        words.get(name, "{}").format(label)
        for name, label in zip(section.headings, row.labels, strict=True)
    ]
    distinguishing = [
        label
        for index, label in enumerate(named)
        if any(other.labels[index] != row.labels[index] for other in section.rows)
    ]
    return ", ".join(distinguishing or named)


def _histograms(plan: SimulationPlan, matches: Sequence[SimulatedMatch]) -> Iterator[str]:
    for (variant, players), own in group_matches(plan, matches).items():
        group = f"{players}-player" + (f", {variant}" if len(plan.variants) > 1 else "")
        seats = 1 if plan.game.cooperative else players
        scores = [score for match in own for score in result_of(match).scores[:seats]]
        yield histogram(f"scores, {group}", scores)
        yield histogram(f"actions, {group}", [match.actions for match in own])


def _cells(tag: str, texts: Iterable[str]) -> str:
    return "".join(f"<{tag}>{_text(text)}</{tag}>" for text in texts)


def _text(text: str) -> str:
    return escape(printable(text))
