"""Turns matches into estimates. `--json` prints `Summary`, so its fields are public."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import TypeAlias

import msgspec

from matchlog.core.facts import Result
from matchlog.simulation.estimates import CONFIDENCE, Estimate, mean_of, rate_change_of, rate_of
from matchlog.simulation.match import SimulatedMatch
from matchlog.simulation.plan import BASE, SimulationPlan

RATES = frozenset({"win_rate", "tie_rate", "lead"})
"""The measures that are shares of the matches, rather than amounts."""

Measures: TypeAlias = dict[str, Estimate]
_Key: TypeAlias = tuple[str, str, str]
"""A field of Figures, the seat or bot within it, and a measure."""
_Readings: TypeAlias = dict[_Key, float]


class Figures(msgspec.Struct):
    match: Measures = {}
    seats: dict[str, Measures] = {}
    """Empty in a co-operative game, as is `bots`."""
    bots: dict[str, Measures] = {}
    counts: Measures = {}


class Group(msgspec.Struct):
    """The matches of one variant with one number of players."""

    variant: str
    players: int
    bots: Sequence[str]
    """By seat, in the group's first match."""
    games: int
    figures: Figures
    change: Figures | None
    """This variant minus the base, deal by deal."""


class Summary(msgspec.Struct):
    game: str
    rules_version: int
    seed: int
    games: int
    actions: int
    confidence: float
    groups: list[Group]


def summarize(plan: SimulationPlan, matches: Sequence[SimulatedMatch]) -> Summary:
    grouped = group_matches(plan, matches)
    groups = []
    for (variant, players), own in grouped.items():
        base = None if variant == BASE else grouped.get((BASE, players))
        figures = _figures([_readings(match) for match in own], rate_of)
        change = _figures(list(map(_change, base, own)), rate_change_of) if base else None
        groups.append(Group(variant, players, own[0].spec.bots, len(own), figures, change))
    actions, game = sum(match.actions for match in matches), plan.game
    return Summary(
        game.name, game.rules_version, plan.seed, len(matches), actions, CONFIDENCE, groups
    )


def group_matches(
    plan: SimulationPlan, matches: Iterable[SimulatedMatch]
) -> dict[tuple[str, int], list[SimulatedMatch]]:
    """By variant and number of players, in the plan's order."""
    grouped: dict[tuple[str, int], list[SimulatedMatch]] = {
        (variant.name, players): [] for variant in plan.variants for players in plan.sizes
    }
    for match in matches:
        grouped[match.spec.variant, match.spec.players].append(match)
    return {key: own for key, own in grouped.items() if own}


def match_measures(match: SimulatedMatch) -> dict[str, float]:
    """What is measured of a match as a whole, with every number on its score sheet."""
    result = result_of(match)
    measures: dict[str, float] = (
        {"tie_rate": int(result.places.count(1) > 1)}
        if result.won is None
        else {"win_rate": int(result.won), "score": result.scores[0]}
    )
    sheet = {name: value for name, value in result.sheet.items() if type(value) is int}
    length = {"actions": match.actions, "seconds": match.time_ms / 1000}
    return measures | sheet | length | {"time_outs": match.time_outs}


def result_of(match: SimulatedMatch) -> Result:
    assert match.result, "a match with a fault is never summed up"
    return match.result


def _readings(match: SimulatedMatch) -> _Readings:
    readings = {("match", "", name): value for name, value in match_measures(match).items()}
    readings |= {("counts", "", name): count for name, count in match.counts.items()}
    result, bots = result_of(match), match.spec.bots
    if result.won is not None:
        return readings
    wins = [1 / result.places.count(1) if place == 1 else 0.0 for place in result.places]
    for name, values in (("win_rate", wins), ("score", result.scores)):
        for seat, value in enumerate(values):
            readings["seats", str(seat), name] = value
        # A bot's seats in one match are not independent, so together they make one reading.
        for bot in sorted(set(bots)):
            own = [value for value, seated in zip(values, bots, strict=True) if seated == bot]
            readings["bots", bot, name] = fmean(own)
    return readings


def _change(base: SimulatedMatch, other: SimulatedMatch) -> _Readings:
    before, after = _readings(base), _readings(other)
    change = {
        key: after.get(key, 0) - before.get(key, 0)
        for key in before | after
        if key[0] == "counts" or (key in before and key in after)
    }
    if rank := result_of(other).rank:
        base_rank = result_of(base).rank
        change["match", "", "lead"] = (rank > base_rank) - (rank < base_rank)
    return change


def _figures(
    matches: Sequence[_Readings], estimate_rate: Callable[[Sequence[float]], Estimate]
) -> Figures:
    columns: defaultdict[_Key, list[float]] = defaultdict(list)
    for readings in matches:
        for key, value in readings.items():
            columns[key].append(value)
    figures = Figures()
    for (part, subject, name), values in columns.items():
        if part == "counts":  # What never happened in a match has no reading there.
            figures.counts[name] = mean_of(values + [0] * (len(matches) - len(values)))
            continue
        subjects = figures.seats if part == "seats" else figures.bots
        measures = figures.match if part == "match" else subjects.setdefault(subject, {})
        measures[name] = estimate_rate(values) if name in RATES else mean_of(values)
    figures.counts = dict(sorted(figures.counts.items()))
    return figures
