"""Bluff: bid on the total of all the dice, of which you see only your own."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

from matchlog import core
from matchlog.core import Effect, Phrase, Refusal


class Options(Struct, frozen=True):
    turn_seconds: Annotated[int, Meta(ge=1, le=3600, description="The time for a turn")] = 30


class View(Struct, frozen=True):
    seat: int | None
    die: int | None  # The viewer's own. A spectator has none.
    bid: int
    turn: int
    due_ms: int
    places: tuple[int, ...]


class Bid(Struct, frozen=True):
    total: int

    def __str__(self) -> str:
        return f"bid {self.total}"


Action: TypeAlias = Bid | Literal["doubt"]

NOTATION = {"bid 9": "claim that the dice add up to 9 or more", "doubt": "challenge the last bid"}
PHRASEBOOK = core.Phrasebook(
    effects={
        "rolled": Phrase(("seat", "pips"), "{seat} rolls a {pips}"),
        "bid": Phrase(("seat", "total"), "{seat} bids {total}"),
        "doubted": Phrase(("seat", "total"), "{seat} doubts it, and the dice add up to {total}"),
        "timed-out": Phrase(("seat",), "{seat} runs out of time"),
        "lost": Phrase(("seat",), "{seat} loses"),
        "drawn": Phrase((), "time is called, and nobody loses"),
    },
    refusals={
        "not-your-turn": Phrase((), "it is not your turn"),
        "no-raise": Phrase(("bid", "most"), "a bid must be over {bid}, and at most {most}"),
    },
    labels={},
)


def roll(deal: bytes, die: int) -> int:
    return 1 + core.Chance(deal, purpose=0, index=die).below(6)


@dataclass
class Round(core.Position[View, Action]):
    players: int
    turn_ms: int
    dice: list[int]  # One for each seat, then one under the cup that nobody sees.
    due_ms: int
    bid: int = 0
    turn: int = 0
    places: tuple[int, ...] = ()

    def legal(self, seat: int) -> list[Action]:
        if seat != self.turn or self.places:
            return []
        bids: list[Action] = [Bid(n) for n in range(self.bid + 1, 6 * len(self.dice) + 1)]
        return [*bids, "doubt"] if self.bid else bids

    def act(self, seat: int, action: Action, now_ms: int) -> list[Effect] | Refusal:
        if not (legal := self.legal(seat)):
            return Refusal("not-your-turn")
        if action not in legal:
            return Refusal("no-raise", (self.bid, 6 * len(self.dice)))
        if isinstance(action, Bid):
            self.bid, self.turn = action.total, (seat + 1) % self.players
            self.due_ms = now_ms + self.turn_ms
            return [Effect("bid", (seat, action.total))]
        loser = seat if sum(self.dice) >= self.bid else (seat - 1) % self.players
        return [Effect("doubted", (seat, sum(self.dice))), *self.resign(loser, now_ms)]

    def resign(self, seat: int, now_ms: int) -> list[Effect]:
        self.places = tuple(self.players if at == seat else 1 for at in range(self.players))
        return [Effect("lost", (seat,))]

    def call_time(self, now_ms: int) -> list[Effect]:
        self.places = (1,) * self.players
        return [Effect("drawn")]

    @property
    def result(self) -> core.Result | None:
        scores = tuple(int(place == 1) for place in self.places)
        return core.Result(self.places, scores, {"bid": self.bid}) if self.places else None

    @property
    def deadline_ms(self) -> int | None:
        return None if self.places else self.due_ms

    def expire(self) -> list[Effect]:
        return [Effect("timed-out", (self.turn,)), *self.resign(self.turn, self.due_ms)]

    def shift_deadline(self, delta_ms: int) -> None:
        self.due_ms += delta_ms

    def view(self, seat: int | None) -> View:
        die = None if seat is None else self.dice[seat]
        return View(seat, die, self.bid, self.turn, self.due_ms, self.places)

    def redeal(self, deal: bytes) -> None:
        self.dice[-1] = roll(deal, self.players)

    def state(self) -> dict[str, Any]:
        return asdict(self)


class Bluff(core.Game[Options, View, Action]):
    name, title, players = "bluff", "Bluff", range(2, 5)
    options_type, view_type = Options, View
    notation, phrasebook = NOTATION, PHRASEBOOK

    def start(
        self, table: core.Table[Options], deal: bytes, setup: Mapping[str, Any]
    ) -> tuple[Round, list[Effect]]:
        if setup:
            raise core.InputError("Bluff takes no [setup]")
        seats, turn_ms = range(table.players), 1000 * table.options.turn_seconds
        dice = [roll(deal, die) for die in range(table.players + 1)]
        rolls = [Effect("rolled", (seat, dice[seat]), private_to=seat) for seat in seats]
        return Round(table.players, turn_ms, dice, due_ms=turn_ms), rolls

    def sample(self, table: core.Table[Options], view: View, deal: bytes) -> Round:
        guess, _ = self.start(table, deal, {})
        if view.seat is not None and view.die is not None:
            guess.dice[view.seat] = view.die
        guess.bid, guess.turn = view.bid, view.turn
        guess.due_ms, guess.places = view.due_ms, view.places
        return guess

    def parse(self, text: str) -> Action:
        match text.lower().split():
            case ["doubt"]:
                return "doubt"
            case ["bid", total]:
                return Bid(core.parse_number(total, "a bid"))
        raise core.NotationError("an action is `bid TOTAL` or `doubt`")


GAME = Bluff()
