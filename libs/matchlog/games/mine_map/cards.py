"""What is printed on the pieces, and the words of each question that a card asks."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from matchlog.games.mine_map.state import Ending, Gem, Phase, Support


def _names(members: Iterable[Enum]) -> tuple[str, ...]:
    return tuple(member.name.lower().replace("_", "-") for member in members)


GEM_NAMES = _names(Gem)
SUPPORT_NAMES = _names(Support)
PHASE_NAMES = _names(Phase)
ENDING_NAMES = _names(Ending)

CARD_COUNT = 30
MAP_WIDTH = 6
ROW_SLOTS = 4
MARKET_STALLS = 3
GEMS_OF_A_KIND = 15

GEM_PRICES = {"ruby": 3, "amethyst": 3, "diamond": 4, "aquamarine": 5}


class SupportFace(NamedTuple):
    price: int
    text: str


SUPPORT_FACES = {
    "super-pickaxe": SupportFace(13, "Dig up to two gems from one card"),
    "doppelganger": SupportFace(14, "Dig one gem from each of two cards"),
    "peddler": SupportFace(8, "Sell gems as you dig them"),
    "gem-breaker": SupportFace(5, "Destroy a gem in the row instead of digging"),
    "jeweller": SupportFace(15, "Each gem you sell brings 2 more"),
    "black-market": SupportFace(15, "Sell up to two gems at once"),
    "card-hunter": SupportFace(10, "Support cards cost you 2 less"),
    "interest": SupportFace(4, "Gain 1 as your turn starts, if you have any money"),
    "cartographer": SupportFace(18, "With three empty cards, the team may place a third"),
    "wild-card": SupportFace(20, "Give a seat an extra turn as each round ends"),
    "storehouse": SupportFace(8, "Gains 2 a round; anyone may withdraw it all, free"),
    "double-bonus": SupportFace(12, "Free, every other round: repeat a bonus on the map"),
    "thief": SupportFace(5, "Free: draw a gem from the bag"),
    "nimble-hands": SupportFace(17, "Free: move a gem from one row card to another"),
}

PRINTED_PRICES = GEM_PRICES | {name: face.price for name, face in SUPPORT_FACES.items()}


class Bonus(NamedTuple):
    text: str
    questions: tuple[tuple[str, str], ...] = ()
    """For each step in bonuses.pyx that can ask: its question, and what an answer does.

    Both are templates. `{it}` is the answer; the other fields are filled in by explanations.py.
    """


_RETURN_GEM = ("Which gem goes back to the bag?", "Return {it} to the bag")
_COLLECT_GEM = ("Which gem does {seat} take?", "Give {seat} {it}")
_PLACE_EMPTY = ("Which empty card goes on the map?", "Place {it}")

BONUSES = {
    1: Bonus("Every player gains 2"),
    2: Bonus("Return a gem to the bag from each of two row cards", (_RETURN_GEM,) * 2),
    3: Bonus("One player gains 6", (("Who gains 6?", "Give {it} 6 money"),)),
    4: Bonus("This round, every gem sells for 1 more"),
    5: Bonus(
        "Move the gems off a row card that has up to 3, and place it",
        (
            ("Which card is cleared and placed?", "Clear and place {it}"),
            ("Where does the {next_gem} of card {card} go?", "Move the {next_gem} to {it}"),
        ),
    ),
    6: Bonus("Every player draws a gem"),
    7: Bonus(
        "You may use a market card once without buying it",
        (
            ("Which market card do you use, if any?", "Use once: {it}"),
            ("How do you use {support}?", "Use {support} on {it}"),
        ),
    ),
    8: Bonus(
        "Destroy the only gem of a row card, and place it",
        (("Which card loses its gem and is placed?", "Destroy the gem and place {it}"),),
    ),
    9: Bonus("Share 10 money in any way", (("How is the 10 shared?", "Share the money ({it})"),)),
    10: Bonus(
        "The poorest player takes an extra turn",
        (("Which of the poorest takes the extra turn?", "Give {it} an extra turn"),),
    ),
    11: Bonus(
        "Pin any card of the support deck beside the market",
        (("Which support card is pinned?", "Pin {it}"),),
    ),
    12: Bonus("This round, support cards cost half"),
    13: Bonus("Place card 30 if it is in the deck"),
    14: Bonus(
        "Return the dearest owned support card to place any card of the deck",
        (
            ("Which of the dearest cards is returned?", "Return {it}"),
            ("Which card of the deck is placed?", "Place {it}"),
        ),
    ),
    15: Bonus(
        "One player takes the cheapest market card free",
        (
            ("Which of the cheapest cards is taken?", "Take {it}"),
            ("Who takes {support}?", "Give {support} to {it}"),
        ),
    ),
    16: Bonus("This round, everyone may dig from two cards"),
    17: Bonus("Destroy a gem from the bag"),
    18: Bonus("Place card 30 if it is in the deck, or empty in the row"),
    19: Bonus("This round, aquamarines sell for 1 more"),
    20: Bonus(
        "Return a gem of each kind to place the deck's top card",
        tuple(
            (f"Who returns the {gem}?", f"Return the {gem} from the hand of {{it}}")
            for gem in sorted(GEM_NAMES)
        ),
    ),
    21: Bonus(
        "You may pay 15 together to place the deck's bottom card",
        (("Who pays how much of the 15, if you pay?", "Pay ({it}) and place the bottom card"),),
    ),
    22: Bonus("This round, amethysts sell for 1 more"),
    23: Bonus(
        "Repeat the bonus of another card on the map",
        (("Which card's bonus is repeated?", "Repeat {it}"),),
    ),
    24: Bonus(
        "Return an owned support card for half its price",
        (("Which support card is returned?", "Return for half its price: {it}"),),
    ),
    25: Bonus("This round, diamonds sell for 1 more"),
    26: Bonus(
        "Draw 3 gems onto a row card, and share their worth",
        (
            ("Which card gets the new gems?", "Draw the gems onto {it}"),
            ("Who takes the {amount} left over?", "Give {it} the {amount} left over"),
        ),
    ),
    27: Bonus(
        "You may return a support card of 16 or more to place the deck's top card",
        (("Which support card is returned, if any?", "Place the top card, returning {it}"),),
    ),
    28: Bonus(
        "One player takes a gem from each of two row cards",
        (("Who takes the gems?", "Let {it} take the gems"), _COLLECT_GEM, _COLLECT_GEM),
    ),
    29: Bonus("This round, rubies sell for 1 more"),
    30: Bonus(
        "Place card 13 or 18 if it is in the deck, or empty in the row",
        (("Which of the two is placed?", "Place {it}"),),
    ),
}

OTHER_SOURCES = {
    "place-one": Bonus("Place an empty card", (_PLACE_EMPTY,)),
    "place-two": Bonus(
        "Place two empty cards",
        (
            _PLACE_EMPTY,
            ("Which empty card goes on the map next?", "Place {it}"),
            ("Does the cartographer place a third card?", "Place {it}"),
        ),
    ),
    "wild-card": Bonus(
        "A seat takes an extra turn",
        (("Who takes the wild-card's extra turn?", "Give {it} an extra turn"),),
    ),
}
"""What asks questions without being a bonus. The engine numbers these on from the last card."""

SOURCES: dict[int | str, Bonus] = dict([*BONUSES.items(), *OTHER_SOURCES.items()])
SOURCE_NAMES: tuple[int | str, ...] = (0, *SOURCES)
