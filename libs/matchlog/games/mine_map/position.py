"""The engine as a Position: typed actions, the clock running out, and the result."""

from collections.abc import Sequence
from typing import Any, Self

from matchlog.core.facts import Effect, Refusal, Result
from matchlog.core.game import Position
from matchlog.games.mine_map.cards import CARD_COUNT
from matchlog.games.mine_map.engine import Engine
from matchlog.games.mine_map.notation import Action, Refresh, Skip, from_code, to_code
from matchlog.games.mine_map.state import Ending
from matchlog.games.mine_map.view import View


class MinePosition(Position[View, Action]):
    def __init__(self, engine: Engine, players: int) -> None:
        self.engine = engine
        self._players = players

    def act(self, seat: int, action: Action, now_ms: int) -> Sequence[Effect] | Refusal:
        return self.engine.act(seat, to_code(action), now_ms)

    def legal(self, seat: int) -> Sequence[Action]:
        return list(map(from_code, self.engine.legal())) if seat == self.engine.decider else []

    @property
    def percent_done(self) -> int:
        return 100 * self.engine.score // CARD_COUNT

    @property
    def result(self) -> Result | None:
        if self.engine.decider is not None:
            return None
        score, turns = self.engine.score, self.engine.turns
        won = score == CARD_COUNT
        return Result(
            places=(1,) * self._players,
            scores=(score,) * self._players,
            sheet={"won": won, "score": score, "turns": turns},
            won=won,
            rank=(score, -turns),
        )

    @property
    def deadline_ms(self) -> int | None:
        return self.engine.deadline_ms

    def expire(self) -> Sequence[Effect]:
        seat, due_ms = self.engine.decider, self.deadline_ms
        assert seat is not None
        assert due_ms is not None
        effects = [Effect("timed-out", (seat,))]
        while self.deadline_ms == due_ms:
            outcome = self.act(seat, _default(self.legal(seat)), due_ms)
            assert not isinstance(outcome, Refusal)
            effects += outcome
        return effects

    def shift_deadline(self, delta_ms: int) -> None:
        self.engine.shift_deadline(delta_ms)

    def resign(self, seat: int, now_ms: int) -> Sequence[Effect]:
        return [Effect("resigned", (seat,)), *self.engine.stop(Ending.RESIGNATION)]

    def call_time(self, now_ms: int) -> Sequence[Effect]:
        return self.engine.stop(Ending.TIME_CALLED)

    def view(self, seat: int | None) -> View:
        return self.engine.view()

    def state(self) -> dict[str, Any]:
        view = self.engine.view()
        deck, support_deck = self.engine.hidden_orders()
        return {
            "round": view.round,
            "turns": view.turns,
            "active": view.active,
            "row": [{"card": slot.card, "gems": list(slot.gems)} for slot in view.row if slot],
            "map": [placed.card for placed in view.map],
            "deck": deck,
            "market": [card.name for card in (*view.market, *view.pinned) if card],
            "support_deck": support_deck,
            "bag": sum(view.bag.values()),
            "destroyed": sum(view.destroyed.values()),
            "seats": [
                {
                    "money": seat.money,
                    "gems": list(seat.gems),
                    "support": [card.name for card in seat.support],
                }
                for seat in view.seats
            ],
            "storehouse": view.storehouse,
            "extra_turns": list(view.extra_turns),
            "question": view.question,
            "ending": view.ending,
        }

    def encode(self) -> bytes:
        return self.engine.encode()

    def copy(self) -> Self:
        return type(self)(self.engine.copy(), self._players)

    def redeal(self, deal: bytes) -> None:
        self.engine.redeal(deal)


def _default(legal: Sequence[Action]) -> Action:
    """What is played for a seat that is out of time."""
    passive = [action for action in legal if isinstance(action, Refresh | Skip)]
    return min(passive or legal, key=str)
