"""Plays a script through the real rules, with no server."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from matchlog.core.errors import NotationError
from matchlog.core.facts import Effect, Refusal
from matchlog.core.game import AnyGame, AnyPosition
from matchlog.script.model import RESIGN, Line, Script


@dataclass(frozen=True, slots=True)
class Moment:
    """What one line did or, with no line, the set-up or a deadline."""

    time_ms: int
    line: Line | None
    effects: Sequence[Effect] = ()
    reason: str | None = None
    """Why the line's action was refused."""


@dataclass(frozen=True, slots=True)
class Run:
    """A script that has been played."""

    script: Script
    moments: Sequence[Moment]
    position: AnyPosition

    def report(self) -> dict[str, Any]:
        """What `matchlog run --json` prints."""
        result = self.position.result
        return {
            "steps": [
                {"accepted": True}
                if moment.reason is None
                else {"accepted": False, "reason": moment.reason}
                for moment in self.moments
                if moment.line
            ],
            "state": self.position.state(),
            "legal": [
                sorted(map(str, self.position.legal(seat)))
                for seat in range(self.script.table.players)
            ],
            "result": result and result.sheet,
        }


def run_script(script: Script) -> Run:
    game = script.table.game
    position, effects = game.start(script.table, script.deal, script.setup)
    moments = [Moment(0, None, effects)]
    for line in script.lines:
        moments.extend(_deadlines(position, line.time_ms))
        moments.append(_play(game, position, line))
    return Run(script, moments, position)


def _deadlines(position: AnyPosition, until_ms: int) -> Iterator[Moment]:
    while (deadline_ms := position.deadline_ms) is not None and deadline_ms <= until_ms:
        yield Moment(deadline_ms, None, position.expire())


def _play(game: AnyGame, position: AnyPosition, line: Line) -> Moment:
    if line.seat is None:
        return Moment(line.time_ms, line)
    try:
        if line.action.lower() != RESIGN:
            outcome = position.act(line.seat, game.parse(line.action), line.time_ms)
        elif position.result is None:
            outcome = position.resign(line.seat, line.time_ms)
        else:
            return Moment(line.time_ms, line, reason="the match is over")
    except NotationError as error:
        return Moment(line.time_ms, line, reason=str(error)[:])  # Plain, so any encoder takes it.
    if isinstance(outcome, Refusal):
        return Moment(line.time_ms, line, reason=game.phrasebook.words(outcome))
    return Moment(line.time_ms, line, outcome)
