"""Lets bots play a position to its end, with no server and on a simulated clock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from matchlog.core.facts import Effect, Refusal
from matchlog.core.game import AnyPosition, Bot, Sight, Table

MAX_TICKS = 100_000


@dataclass(frozen=True, slots=True)
class Step:
    """An action and its verdict or, with no seat and no action, a deadline."""

    now_ms: int
    seat: int | None
    action: Any
    outcome: Sequence[Effect] | Refusal


class Stalled(RuntimeError):
    """The bots do not bring the match to an end."""


def self_play(
    table: Table[Any], position: AnyPosition, bots: Sequence[Bot[Any, Any]], pace_ms: int = 1000
) -> Iterator[Step]:
    """Plays one action for the whole table every `pace_ms`, yielding after each step.

    The seats take turns at being asked first, so that none is always the quickest.
    """
    for tick in range(MAX_TICKS):
        now_ms = (tick + 1) * pace_ms
        while (deadline_ms := position.deadline_ms) is not None and deadline_ms <= now_ms:
            yield Step(deadline_ms, None, None, position.expire())
        if position.result is not None:
            return
        for offset in range(table.players):
            seat = (tick + offset) % table.players
            if not (legal := position.legal(seat)):
                continue
            action = bots[seat](Sight(table, seat, position.view(seat), legal, now_ms))
            if action is not None:
                yield Step(now_ms, seat, action, position.act(seat, action, now_ms))
                break
    raise Stalled(f"the bots did not end a match of {table.game.title} in {MAX_TICKS} turns")
