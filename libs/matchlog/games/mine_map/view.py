"""What anyone may see. Hands are open, so every seat and every spectator has the same view."""

import msgspec


class MapCard(msgspec.Struct, frozen=True):
    card: int
    bonus: str


class RowCard(msgspec.Struct, frozen=True):
    card: int
    bonus: str
    gems: tuple[str, ...]
    """Sorted by name."""


class SupportCard(msgspec.Struct, frozen=True):
    name: str
    price: int
    """As printed, or as the options change it."""
    text: str


class SeatView(msgspec.Struct, frozen=True):
    money: int
    gems: tuple[str, ...]
    """Sorted by name, as is `support`."""
    support: tuple[SupportCard, ...]


class Pending(msgspec.Struct, frozen=True, omit_defaults=True):
    """A bonus that is being resolved, and what has been chosen for it so far."""

    source: int | str
    """A card's number; "place-one" or "place-two" for step 4 of a turn; or "wild-card"."""
    stage: int
    """The number of its next step, from 0."""
    seat: int | None = None
    card: int | None = None
    support: str | None = None
    amount: int | None = None


class View(msgspec.Struct, frozen=True, kw_only=True):
    phase: str
    """"action", "completion", "between-turns" (the wild-card's question) or "over"."""
    ending: str | None
    round: int
    max_rounds: int
    turns: int
    """How many have begun, extra turns included."""
    active: int
    """The seat whose turn is in progress, or was the last."""
    regular: int
    """The seat that had the latest regular turn."""
    decider: int | None
    """The only seat with legal actions; None after the end."""
    question: str
    """What the decider is being asked, or "" when it is to take its turn."""
    pending: tuple[Pending, ...]
    """The chain so far, outermost first. The last one is asking."""
    extra_turns: tuple[int, ...]
    """The seats that are owed one, in order."""
    last_turns: int | None
    """Once the deck is empty, how many regular turns are still to begin."""
    deadline_ms: int | None

    row: tuple[RowCard | None, ...]
    """The four slots, left to right."""
    blocked: tuple[int, ...]
    """The slots that stay empty for the rest of the round."""
    map: tuple[MapCard, ...]
    deck: tuple[int, ...]
    """Which cards are left, ascending: their order is hidden."""
    market: tuple[SupportCard | None, ...]
    """Its three places, left to right."""
    pinned: tuple[SupportCard, ...]
    support_deck: tuple[SupportCard, ...]
    """Sorted by name: their order is hidden."""
    costs: dict[str, int]
    """What the active seat would pay now for each card of `market` and `pinned`."""
    seats: tuple[SeatView, ...]
    bag: dict[str, int]
    destroyed: dict[str, int]

    gem_prices: dict[str, int]
    """With this round's bonuses, but not the jeweller's."""
    sale_prices: dict[str, int]
    """What the active seat would get now."""
    half_price: bool
    shared_doppelganger: bool
    wild_turn_taken: bool
    storehouse: int
    """The money on it."""
    repeat_round: int
    """The first round in which double-bonus is ready; 0 until it is used."""
    spent: tuple[str, ...]
    """The support cards whose free abilities have been used this turn."""
