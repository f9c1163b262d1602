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
from matchlog.simulation.plan import Fixture, Plan
from matchlog.simulation.player import BotFault, Player


@dataclass(slots=True)
class Played:
    """A match as far as it went: it has a result or a fault."""

    fixture: Fixture
    result: Result | None = None
    fault: str = ""
    actions: int = 0
    time_outs: int = 0
    time_ms: int = 0
    counts: Counter[str] = field(default_factory=Counter)
    lines: list[Line] = field(default_factory=list)
    """Empty unless they were asked for."""

    def script(self, table: Table[Any]) -> Script:
        return Script(table, _deal(self.fixture), self.lines)

    def export(self, table: Table[Any]) -> Export:
        names = [
            printable(f"{bot} {seat}")[-MAX_NAME_CHARS:].strip()
            for seat, bot in enumerate(self.fixture.bots)
        ]
        recorder = Recorder(table, self.fixture.seed, names)
        for line in self.lines:
            if line.seat is None:
                recorder.wait(line.time_ms)
            else:
                recorder.act(line.seat, line.action, line.time_ms)
        return recorder.export()


def play(plan: Plan, table: Table[Any], fixture: Fixture, keep_lines: bool) -> Played:
    played = Played(fixture)
    random.seed(fixture.seed_for("random"))  # For bots that use the module's own generator.
    position, effects = table.game.start(table, _deal(fixture), {})
    played.counts.update(_counted(plan, table, effects))
    try:
        for step in _steps(plan, table, fixture, position):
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
    plan: Plan, table: Table[Any], fixture: Fixture, position: AnyPosition
) -> Iterator[Step]:
    """A refused step is yielded before its fault is raised, so that a saved match shows it."""
    players = [
        Player(table.game, bot, seat, fixture.seed_for(f"seat {seat}"), plan.patience_seconds)
        for seat, bot in enumerate(fixture.bots)
    ]
    try:
        for step in self_play(table, position, players, plan.pace_ms):
            yield step
            if step.seat is not None and isinstance(step.outcome, Refusal):
                action, reason = quote(str(step.action)), table.game.phrasebook.words(step.outcome)
                raise BotFault(f"{players[step.seat].title} was refused {action}: {reason}")
    except Stalled as error:
        awaited = [player.title for seat, player in enumerate(players) if position.legal(seat)]
        raise BotFault(f"{error}; it still waits for {' and '.join(awaited) or 'nobody'}") from None


def _counted(plan: Plan, table: Table[Any], effects: Sequence[Effect]) -> Iterator[str]:
    for count in plan.counts:
        code, _, name = count.partition(".")
        for effect in effects:
            if effect.code == code:
                yield f"{count}={table.game.phrasebook.values(effect)[name]}" if name else code


def _deal(fixture: Fixture) -> bytes:
    return mix_deal(fixture.seed, [NO_RANDOMNESS] * fixture.players)
