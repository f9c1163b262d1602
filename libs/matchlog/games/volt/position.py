"""A match in progress: the compiled engine behind the interface that every game has."""

from collections.abc import Sequence
from typing import Any, Self, assert_never

import msgspec

from matchlog.core import Effect, Position, Refusal, Result
from matchlog.games.volt.dealing import fresh_supply
from matchlog.games.volt.engine import Engine
from matchlog.games.volt.notation import EMPTY_PANELS, Action, Draft, Place, Program, write_panels
from matchlog.games.volt.view import View

_ANY_PROGRAM = (Program(EMPTY_PANELS),)
"""There are too many programs and drafts to list, so this one stands for them all."""


class VoltPosition(Position[View, Action]):
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def act(self, seat: int, action: Action, now_ms: int) -> Sequence[Effect] | Refusal:
        match action:
            case Place(x, y):
                return self.engine.place(seat, x, y, now_ms)
            case Draft(panels):
                return self.engine.draft(seat, panels)
            case Program(panels, take):
                return self.engine.lock(seat, panels, take, now_ms)
        assert_never(action)

    def legal(self, seat: int) -> Sequence[Action]:
        if self.engine.must_program(seat):
            return _ANY_PROGRAM
        return [Place(x, y) for x, y in self.engine.free_starts(seat)]

    @property
    def result(self) -> Result | None:
        if (places := self.engine.places) is None:
            return None
        points = tuple(seat.points for seat in self.view(None).seats)
        return Result(places, points, {"places": list(places)})

    @property
    def deadline_ms(self) -> int | None:
        return self.engine.deadline_ms

    def expire(self) -> Sequence[Effect]:
        return self.engine.expire()

    def shift_deadline(self, delta_ms: int) -> None:
        self.engine.shift_deadline(delta_ms)

    def resign(self, seat: int, now_ms: int) -> Sequence[Effect] | Refusal:
        return self.engine.resign(seat, now_ms)

    def call_time(self, now_ms: int) -> Sequence[Effect]:
        return self.engine.call_time()

    def view(self, seat: int | None) -> View:
        return self.engine.view(seat)

    def state(self) -> dict[str, Any]:
        view = self.view(None)
        return {
            "round": view.round,
            "phase": view.phase,
            "placing_seat": view.placing_seat,
            "deadline_ms": view.deadline_ms,
            "tokens": list(view.tokens),
            "supply": self.engine.supply,
            "seats": [
                msgspec.structs.asdict(shown)
                | {
                    "at": shown.at and list(shown.at),
                    "program": write_panels(self.engine.program(seat)),
                    "last_program": write_panels(shown.last_program),
                }
                for seat, shown in enumerate(view.seats)
            ],
        }

    def encode(self) -> bytes:
        return self.engine.encode()

    def copy(self) -> Self:
        return type(self)(self.engine.copy())

    def redeal(self, deal: bytes) -> None:
        self.engine.supply = fresh_supply(self.view(None), deal)
