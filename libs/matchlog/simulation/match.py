"""Plays one match of a plan, and writes it down as a script or a log."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from matchlog.core.facts import Effect, Refusal, Result
from matchlog.core.game import AnyPosition, Table
from matchlog.core.selfplay import Stalled, Step, self_play
from matchlog.core.text import printable, quote
from matchlog.log.deal import mix_deal
from matchlog.log.export import Export
from matchlog.log.identifiers import MAX_NAME_CHARS
from matchlog.log.recorder import NO_RANDOMNESS, Recorder
from matchlog.script.model import Line, Script
from matchlog.simulation.guarded_bot import BotFault, GuardedBot
from matchlog.simulation.plan import MatchSpec, SimulationPlan


@dataclass(slots=True)
class SimulatedMatch:
    """A match that was played to its result, or until a bot's fault stopped it."""

    spec: MatchSpec
    result: Result | None = None
    fault: str = ""
    actions: int = 0
    time_outs: int = 0
    time_ms: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    lines: list[Line] = field(default_factory=list)
    """Empty unless `keep_lines` was set."""

    def script(self, table: Table[Any]) -> Script:
        return Script(table, _deal(self.spec), self.lines)

    def export(self, table: Table[Any]) -> Export:
        names = [
            printable(f"{bot} {seat}")[-MAX_NAME_CHARS:].strip()
            for seat, bot in enumerate(self.spec.bots)
        ]
        recorder = Recorder(table, self.spec.seed, names)
        for line in self.lines:
            if line.seat is None:
                recorder.wait(line.time_ms)
            else:
                recorder.act(line.seat, line.action, line.time_ms)
        return recorder.export()


def play(
    plan: SimulationPlan, table: Table[Any], spec: MatchSpec, keep_lines: bool
) -> SimulatedMatch:
    played = SimulatedMatch(spec)
    random.seed(spec.seed_for("random"))  # For bots that use the module's own generator.
    position, effects = table.game.start(table, _deal(spec), {})
    played.counts.update(_counted(plan, table, effects))
    try:
        for step in _steps(plan, table, spec, position):
            played.time_ms = step.now_ms
            played.time_outs += step.seat is None
            played.actions += step.seat is not None
            if keep_lines:
                action = "" if step.seat is None else str(step.action)
                played.lines.append(Line(step.now_ms, step.seat, action))
            if plan.counts and not isinstance(step.outcome, Refusal):
                played.counts.update(_counted(plan, table, step.outcome))
    except BotFault as fault:
        played.fault = str(fault)
    played.result = position.result
    return played


def _steps(
    plan: SimulationPlan, table: Table[Any], spec: MatchSpec, position: AnyPosition
) -> Iterator[Step]:
    """A refused step is yielded before its fault is raised, so that a saved match shows it."""
    bots = [
        GuardedBot(table.game, bot, seat, spec.seed_for(f"seat {seat}"), plan.patience_seconds)
        for seat, bot in enumerate(spec.bots)
    ]
    try:
        for step in self_play(table, position, bots, plan.pace_ms):
            yield step
            if step.seat is not None and isinstance(step.outcome, Refusal):
                action, reason = quote(str(step.action)), table.game.phrasebook.words(step.outcome)
                raise BotFault(f"{bots[step.seat].title} was refused {action}: {reason}")
    except Stalled as error:
        awaited = [bot.title for seat, bot in enumerate(bots) if position.legal(seat)]
        raise BotFault(f"{error}; it still waits for {' and '.join(awaited) or 'nobody'}") from None


def _counted(plan: SimulationPlan, table: Table[Any], effects: Sequence[Effect]) -> Iterator[str]:
    for count in plan.counts:
        code, _, name = count.partition(".")
        for effect in effects:
            if effect.code == code:
                yield f"{count}={table.game.phrasebook.values(effect)[name]}" if name else code


def _deal(spec: MatchSpec) -> bytes:
    return mix_deal(spec.seed, [NO_RANDOMNESS] * spec.players)
