"""A match's options and a script's [setup], checked so that the engine can trust them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from matchlog.core.errors import InputError
from matchlog.core.schema import convert
from matchlog.core.text import MAX_NUMBER, unknown
from matchlog.games.mine_map.cards import (
    CARD_COUNT,
    GEM_NAMES,
    GEMS_OF_A_KIND,
    MARKET_STALLS,
    PRINTED_PRICES,
    ROW_SLOTS,
    SUPPORT_NAMES,
)
from matchlog.games.mine_map.catalogue import coded
from matchlog.games.mine_map.notation import SUPPORT_CARD

# Together these keep any purse far below the 2**31 of the engine's integers.
MAX_PRICE = 1000
MAX_ROUNDS = 10_000

_Card = Annotated[int, Meta(ge=1, le=CARD_COUNT)]


class Options(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    refill: Annotated[
        Literal["players", "one"],
        Meta(description="Gems on a card dealt after the set-up: one for each player, or one"),
    ] = "players"
    max_rounds: Annotated[
        int, Meta(ge=1, le=MAX_ROUNDS, description="The game ends when this round is over")
    ] = 100
    turn_seconds: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_NUMBER)] | None,
        Meta(description="The time for each turn; without it there is no clock"),
    ] = None
    prices: Annotated[
        dict[str, int],
        Meta(description=f"Other printed prices, 0 to {MAX_PRICE}, for gems and support cards"),
    ] = {}
    without: Annotated[
        tuple[str, ...], Meta(description="Support cards that are left out of the game")
    ] = ()

    def price(self, name: str) -> int:
        return self.prices.get(name, PRINTED_PRICES[name])


def settle(options: Options) -> Options:
    priced = coded("mine-map/gem-or-support-card")
    _check_names(_option("prices"), priced, options.prices, tuple(PRINTED_PRICES))
    _check_names(_option("without"), SUPPORT_CARD, options.without, SUPPORT_NAMES)
    for name, price in options.prices.items():
        if not 0 <= price <= MAX_PRICE:
            raise InputError(coded("mine-map/bad-price", name=name, most=MAX_PRICE))
    return msgspec.structs.replace(
        options,
        prices={name: options.price(name) for name in PRINTED_PRICES},
        without=tuple(sorted(set(options.without))),
    )


class SetupCard(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    card: _Card
    gems: tuple[str, ...] | None = None


class SetupSeat(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    money: Annotated[int, Meta(ge=0, le=MAX_NUMBER)] = 0
    gems: tuple[str, ...] = ()
    support: tuple[str, ...] = ()


class Setup(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    row: tuple[SetupCard, ...] = ()
    deck: tuple[_Card, ...] = ()
    map: tuple[_Card, ...] = ()
    market: tuple[str, ...] = ()
    support_deck: tuple[str, ...] = ()
    bag: tuple[str, ...] = ()
    seats: tuple[SetupSeat, ...] = ()

    def named_cards(self) -> list[int]:
        return [*(slot.card for slot in self.row), *self.deck, *self.map]

    def named_support(self) -> list[str]:
        owned = (name for seat in self.seats for name in seat.support)
        return [*self.market, *self.support_deck, *owned]

    def named_gems(self) -> list[str]:
        holders: list[SetupCard | SetupSeat] = [*self.row, *self.seats]
        return [*self.bag, *(gem for holder in holders for gem in holder.gems or ())]


def read_setup(data: Mapping[str, Any], players: int, options: Options) -> Setup:
    setup = convert(data, Setup, "setup key")
    for key, limit in (("row", ROW_SLOTS), ("market", MARKET_STALLS), ("seats", players)):
        if (count := len(getattr(setup, key))) > limit:
            raise InputError(f"setup key {key}: it has {count} entries, but room for {limit}")
    _check_names("setup", "gem", setup.named_gems(), GEM_NAMES)
    _check_names("setup", "support card", setup.named_support(), SUPPORT_NAMES)
    for card, count in Counter([*setup.named_cards(), *setup.named_support()]).items():
        if count > 1:
            raise InputError(f"setup: the card {card} is named more than once")
        if card in options.without:
            raise InputError(f"setup: {card} is left out of the game by the option without")
    for gem, count in Counter(setup.named_gems()).items():
        if count > GEMS_OF_A_KIND:
            raise InputError(f"setup: {gem} is named {count} times, but there are {GEMS_OF_A_KIND}")
    return setup


def _option(name: str) -> str:
    return coded("mine-map/option", name=name)


def _check_names(where: str, what: str, names: Iterable[str], known: Sequence[str]) -> None:
    for name in names:
        if name not in known:
            cause = unknown(what, name, known)
            raise InputError(coded("mine-map/at", where=where, cause=cause))
