"""Lays a summary out as tables, for the terminal and the HTML report alike."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from matchlog.simulation.estimates import Estimate
from matchlog.simulation.summary import RATES, Figures, Group, Measures, Summary

_NEVER = Estimate(0, 0, 0)


@dataclass(frozen=True, slots=True)
class SectionRow:
    labels: Sequence[str]
    measures: Measures


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    headings: Sequence[str]
    """Of the rows' labels."""
    rows: Sequence[SectionRow]
    is_change: bool

    @property
    def measures(self) -> list[str]:
        """In a clean run nothing times out, and that needs no column."""
        return list(
            dict.fromkeys(
                name
                for row in self.rows
                for name, estimate in row.measures.items()
                if name != "time_outs" or estimate != _NEVER
            )
        )

    def cell(self, row: SectionRow, measure: str) -> str:
        if (estimate := row.measures.get(measure)) is None:
            return ""
        mark = " *" if self.is_change and estimate.excludes_zero else ""
        return _words(estimate, measure in RATES, "+" if self.is_change else "") + mark


def headline(summary: Summary, title: str) -> str:
    matches = counted(summary.games, "match", "matches")
    actions = counted(summary.actions, "action", "actions")
    bots = ", ".join(dict.fromkeys(bot for group in summary.groups for bot in group.bots))
    return f"{title}: {matches}, {actions}, seed {summary.seed}, bots: {bots}"


def notes(summary: Summary) -> Iterator[str]:
    """How to read the tables that this summary has."""
    yield f"Intervals are {summary.confidence:.0%}."
    if any(group.figures.seats for group in summary.groups):
        yield "A shared first place is a share of a win. A bot's figures are for each of its seats."
    changes = [group.change for group in summary.groups if group.change]
    if changes:
        yield "A change is the variant less the base; * marks one whose interval excludes zero."
    if any("lead" in change.match for change in changes):
        yield "Lead is the share of deals on which it ranks higher, less the share ranked lower."


def counted(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"


def heading(measure: str) -> str:
    return measure.replace("_", " ")


def sections(summary: Summary) -> Iterator[Section]:
    parts: list[tuple[str, str, Callable[[Figures], Mapping[str, Measures]]]] = [
        ("by number of players", "", lambda figures: {"": figures.match}),
        ("by seat", "seat", lambda figures: figures.seats),
        ("by bot", "bot", lambda figures: figures.bots if len(figures.bots) > 1 else {}),
        ("by effect", "effect", _counts),
    ]
    has_variants = len({group.variant for group in summary.groups}) > 1

    def labelled(variant: str, players: str, subject: str) -> list[str]:
        return [label for label in (variant if has_variants else "", players, subject) if label]

    for is_change in False, True:
        for title, subject_heading, subjects in parts:
            rows = [
                SectionRow(labelled(group.variant, str(group.players), subject), measures)
                for group in summary.groups
                for subject, measures in subjects(_shown(group, is_change)).items()
                if measures
            ]
            if rows:
                opening = "Change on the same deals," if is_change else "Results"
                headings = labelled("variant", "players", subject_heading)
                yield Section(f"{opening} {title}", headings, rows, is_change)


def _shown(group: Group, is_change: bool) -> Figures:
    return (group.change or Figures()) if is_change else group.figures


def _counts(figures: Figures) -> dict[str, Measures]:
    return {name: {"per_match": estimate} for name, estimate in figures.counts.items()}


def _words(estimate: Estimate, is_rate: bool, sign: str) -> str:
    mean, low, high = estimate.mean, estimate.low, estimate.high
    if low is None or high is None:
        return f"{mean:{sign}g}"
    if is_rate:
        return f"{mean:{sign}.1%} ({100 * low:{sign}z.1f} to {100 * high:{sign}z.1f})"
    margin = (high - low) / 2
    decimals = min(2, max(0, 1 - math.floor(math.log10(margin)))) if margin else 2
    return f"{mean:{sign}z.{decimals}f} ± {margin:.{decimals}f}"
