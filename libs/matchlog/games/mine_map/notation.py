"""Actions as typed values, as text, and as the engine's integers."""

from __future__ import annotations

from functools import lru_cache
from typing import TypeAlias

import msgspec

from matchlog.core.errors import NotationError
from matchlog.core.text import parse_number, quote, unknown
from matchlog.games.mine_map.cards import CARD_COUNT, GEM_NAMES, SUPPORT_NAMES
from matchlog.games.mine_map.catalogue import coded
from matchlog.games.mine_map.state import Verb

MAX_SEATS = 4
MAX_SHARE = 15

EXAMPLES = {
    "dig 12 ruby": "Take a gem from a row card",
    "sell ruby": "Return a gem to the bag for its price",
    "buy thief": "Pay for a market card",
    "refresh": "Deal a new market",
    "dig 12 ruby, 7 ruby": "Dig two gems, with super-pickaxe or doppelganger",
    "dig 12 ruby sell": "Sell a gem as you dig it, with peddler",
    "sell ruby, diamond": "Sell two gems, with black-market",
    "destroy 12 ruby": "Destroy a gem instead of digging, with gem-breaker",
    "withdraw": "Free: take the money on the storehouse",
    "repeat 9": "Free, with double-bonus: resolve a placed card's bonus again",
    "pilfer": "Free, with thief: draw a gem from the bag",
    "shift 12 ruby 7": "Free, with nimble-hands: move a gem to another row card",
    "choose card 12": "Answer a question with a map card",
    "choose card 12 ruby": "Answer with a gem on a row card",
    "choose seat 1": "Answer with a seat",
    "choose thief": "Answer with a support card",
    "choose split 4 6": "Answer with an amount for each seat",
    "skip": "Decline what is optional",
}


class _PlainAction(msgspec.Struct, frozen=True):
    """An action that is written as its class's name and then its fields."""

    def __str__(self) -> str:
        return " ".join([type(self).__name__.lower(), *map(str, msgspec.structs.astuple(self))])


class Pick(msgspec.Struct, frozen=True):
    """One gem of a dig."""

    card: int
    gem: str
    sell: bool = False

    def __str__(self) -> str:
        return f"{self.card} {self.gem}{' sell' * self.sell}"


class Dig(msgspec.Struct, frozen=True):
    picks: tuple[Pick, ...]

    def __str__(self) -> str:
        return f"dig {', '.join(map(str, self.picks))}"


class Sell(msgspec.Struct, frozen=True):
    gems: tuple[str, ...]

    def __str__(self) -> str:
        return f"sell {', '.join(self.gems)}"


class Buy(_PlainAction, frozen=True):
    support: str


class Refresh(_PlainAction, frozen=True):
    """Deals a new market."""


class Destroy(_PlainAction, frozen=True):
    card: int
    gem: str


class Withdraw(_PlainAction, frozen=True):
    """Takes the money on the storehouse."""


class Repeat(_PlainAction, frozen=True):
    card: int


class Pilfer(_PlainAction, frozen=True):
    """Draws a gem from the bag."""


class Shift(_PlainAction, frozen=True):
    card: int
    gem: str
    to_card: int


class Skip(_PlainAction, frozen=True):
    """Declines what is optional."""


class ChooseSeat(msgspec.Struct, frozen=True):
    seat: int

    def __str__(self) -> str:
        return f"choose seat {self.seat}"


class ChooseCard(msgspec.Struct, frozen=True):
    card: int

    def __str__(self) -> str:
        return f"choose card {self.card}"


class ChooseGem(msgspec.Struct, frozen=True):
    card: int
    gem: str

    def __str__(self) -> str:
        return f"choose card {self.card} {self.gem}"


class ChooseSupport(msgspec.Struct, frozen=True):
    support: str

    def __str__(self) -> str:
        return f"choose {self.support}"


class ChooseSplit(msgspec.Struct, frozen=True):
    amounts: tuple[int, ...]

    def __str__(self) -> str:
        return f"choose split {' '.join(map(str, self.amounts))}"


Action: TypeAlias = (
    (Dig | Sell | Buy | Refresh | Destroy)
    | (Withdraw | Repeat | Pilfer | Shift)
    | (Skip | ChooseSeat | ChooseCard | ChooseGem | ChooseSupport | ChooseSplit)
)

_CARD_NUMBER = coded("mine-map/card-number")
_SEAT = coded("mine-map/seat")
_SHARE = coded("mine-map/share")
SUPPORT_CARD = coded("mine-map/support-card")
_BARE: dict[str, Action] = {str(bare): bare for bare in (Refresh(), Withdraw(), Pilfer(), Skip())}


def parse(text: str) -> Action:
    verb, _, rest = " ".join(text.lower().split()).partition(" ")
    parts = [part.split() for part in rest.split(",")]
    match verb, parts:
        case _, [[]] if verb in _BARE:
            return _BARE[verb]
        case "dig", [_] | [_, _] if all(_is_pick(part) for part in parts):
            return Dig(tuple(Pick(_card(card), _gem(gem), bool(end)) for card, gem, *end in parts))
        case "sell", [[_]] | [[_], [_]]:
            return Sell(tuple(_gem(gem) for (gem,) in parts))
        case "buy", [[name]]:
            return Buy(_support(name))
        case "destroy", [[card, gem]]:
            return Destroy(_card(card), _gem(gem))
        case "repeat", [[card]]:
            return Repeat(_card(card))
        case "shift", [[card, gem, to_card]]:
            return Shift(_card(card), _gem(gem), _card(to_card))
        case "choose", [words] if answer := _answer(words):
            return answer
    forms = [f"`{example}`" for example in EXAMPLES if example.split()[0] == verb]
    if not forms:
        verbs = dict.fromkeys(example.split()[0] for example in EXAMPLES)
        raise NotationError(unknown(coded("mine-map/action"), verb, verbs))
    raise NotationError(coded("mine-map/cannot-read", text=quote(text.strip()), forms=forms))


def _is_pick(words: list[str]) -> bool:
    return len(words) >= 2 and words[2:] in ([], ["sell"])


def _answer(words: list[str]) -> Action | None:
    match words:
        case ["seat", seat]:
            return ChooseSeat(parse_number(seat, _SEAT, high=MAX_SEATS - 1))
        case ["card", card]:
            return ChooseCard(_card(card))
        case ["card", card, gem]:
            return ChooseGem(_card(card), _gem(gem))
        case ["split", *shares] if 1 <= len(shares) <= MAX_SEATS:
            return ChooseSplit(tuple(parse_number(s, _SHARE, high=MAX_SHARE) for s in shares))
        case [name] if name[0].isalpha() and name not in ("seat", "card", "split"):
            return ChooseSupport(_support(name))
    return None


def _card(word: str) -> int:
    return parse_number(word, _CARD_NUMBER, 1, CARD_COUNT)


def _gem(word: str) -> str:
    if word not in GEM_NAMES:
        raise NotationError(unknown(coded("mine-map/gem"), word, GEM_NAMES))
    return word


def _support(word: str) -> str:
    if word not in SUPPORT_NAMES:
        raise NotationError(unknown(SUPPORT_CARD, word, SUPPORT_NAMES))
    return word


# The layout of the integers is given in state.pxd.
_VERB_BITS = 4
_ARGUMENT_BITS = 6
_ARGUMENTS = 4
_SOLD = 4

NO_ACTION = -1
"""Stands for an action that the engine's integers cannot hold. It is always refused."""


def to_code(action: Action) -> int:
    try:
        verb, *arguments = _numbers(action)
    except ValueError:
        return NO_ACTION
    if len(arguments) > _ARGUMENTS or any(number >> _ARGUMENT_BITS for number in arguments):
        return NO_ACTION
    code = verb + sum(
        number << _VERB_BITS + _ARGUMENT_BITS * index for index, number in enumerate(arguments)
    )
    return code if from_code(code) == action else NO_ACTION


def _numbers(action: Action) -> list[int]:
    gem_number = GEM_NAMES.index
    match action:
        case Dig(picks):
            pairs = [(pick.card, gem_number(pick.gem) + _SOLD * pick.sell) for pick in picks]
            return [Verb.DIG, *(number for pair in pairs for number in pair)]
        case Sell(gems):
            return [Verb.SELL, *(gem_number(gem) + bool(n) for n, gem in enumerate(gems))]
        case Buy(support):
            return [Verb.BUY, SUPPORT_NAMES.index(support)]
        case Destroy(card, gem):
            return [Verb.DESTROY, card, gem_number(gem)]
        case Repeat(card):
            return [Verb.REPEAT, card]
        case Shift(card, gem, to_card):
            return [Verb.SHIFT, card, gem_number(gem), to_card]
        case ChooseSeat(seat):
            return [Verb.CHOOSE_SEAT, seat]
        case ChooseCard(card):
            return [Verb.CHOOSE_CARD, card]
        case ChooseGem(card, gem):
            return [Verb.CHOOSE_GEM, card, gem_number(gem)]
        case ChooseSupport(support):
            return [Verb.CHOOSE_SUPPORT, SUPPORT_NAMES.index(support)]
        case ChooseSplit(amounts):
            return [Verb.CHOOSE_SPLIT, *(amount + 1 for amount in amounts)]
        case Refresh() | Withdraw() | Pilfer() | Skip():
            return [Verb[str(action).upper()]]
    raise TypeError(f"{action!r} is no action of Mine Map")


@lru_cache(maxsize=1 << 16)
def from_code(code: int) -> Action:
    verb = Verb(code % (1 << _VERB_BITS))
    a, b, c, d = arguments = [
        (code >> _VERB_BITS + _ARGUMENT_BITS * index) % (1 << _ARGUMENT_BITS)
        for index in range(_ARGUMENTS)
    ]
    match verb:
        case Verb.DIG:
            pairs = [(a, b), (c, d)] if c else [(a, b)]
            return Dig(tuple(Pick(card, GEM_NAMES[n % _SOLD], n >= _SOLD) for card, n in pairs))
        case Verb.SELL:
            return Sell((GEM_NAMES[a], GEM_NAMES[b - 1]) if b else (GEM_NAMES[a],))
        case Verb.BUY:
            return Buy(SUPPORT_NAMES[a])
        case Verb.DESTROY:
            return Destroy(a, GEM_NAMES[b])
        case Verb.REPEAT:
            return Repeat(a)
        case Verb.SHIFT:
            return Shift(a, GEM_NAMES[b], c)
        case Verb.CHOOSE_SEAT:
            return ChooseSeat(a)
        case Verb.CHOOSE_CARD:
            return ChooseCard(a)
        case Verb.CHOOSE_GEM:
            return ChooseGem(a, GEM_NAMES[b])
        case Verb.CHOOSE_SUPPORT:
            return ChooseSupport(SUPPORT_NAMES[a])
        case Verb.CHOOSE_SPLIT:
            return ChooseSplit(tuple(number - 1 for number in arguments if number))
    return _BARE[verb.name.lower()]
