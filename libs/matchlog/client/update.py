"""An update with the game's own types in place of JSON and notation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, Self

import msgspec

from matchlog.core.facts import Result
from matchlog.core.game import ActionT, Game, ViewT
from matchlog.v1 import match_pb2


@dataclass(frozen=True, slots=True)
class Update(Generic[ViewT, ActionT]):
    """What a seat or a spectator has just been told."""

    number: int
    match_time_ms: int
    waiting: bool
    """Whether a seat is still empty."""
    names: Sequence[str]
    events: Sequence[match_pb2.Event]
    view: ViewT | None
    """None before the deal."""
    legal: Sequence[ActionT]
    deadline_ms: int | None
    result: Result | None
    """None until the match is over."""
    voided: bool = False
    """Its tournament says that the match does not count, so `result` names no winner."""

    @classmethod
    def decode(cls, game: Game[Any, ViewT, ActionT], sent: match_pb2.Update) -> Self:
        view = msgspec.json.decode(sent.view_json, type=game.view_type) if sent.view_json else None
        return cls(
            number=sent.number,
            match_time_ms=sent.match_time_ms,
            waiting=sent.stage == match_pb2.STAGE_WAITING,
            names=tuple(sent.names),
            events=tuple(sent.events),
            view=view,
            legal=tuple(game.parse(legal.action) for legal in sent.legal),
            deadline_ms=sent.deadline_ms if sent.HasField("deadline_ms") else None,
            result=_result_of(sent) if sent.HasField("result") else None,
            voided=sent.HasField("voided"),
        )


def _result_of(sent: match_pb2.Update) -> Result:
    result = sent.result
    return Result(
        places=tuple(result.places),
        scores=tuple(result.scores),
        sheet=msgspec.json.decode(sent.sheet_json),
        won=result.won if result.HasField("won") else None,
        rank=tuple(result.rank),
    )
