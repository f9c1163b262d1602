"""The story of a match, and the reasons for refusing an action."""

from matchlog.core.phrases import Phrasebook, WordTable, phrases_for
from matchlog.games.mine_map.cards import (
    BONUSES,
    CARD_COUNT,
    ENDING_NAMES,
    GEM_NAMES,
    SOURCE_NAMES,
    SUPPORT_NAMES,
)
from matchlog.games.mine_map.declarations import DECLARATIONS
from matchlog.games.mine_map.explanations import a_gem

ENDINGS = {
    "map-complete": "The map is complete: the team wins",
    "last-turns-played": "The last turns have been played",
    "rounds-used-up": "The last round is over",
    "gems-gone": "Every gem has been destroyed",
    "resignation": "The team gives up",
    "time-called": "Time is called",
}

_TURN = "A turn"
_COMPLETE = "Completing cards"
_REFILL = "Refilling the row"
_ROUNDS = "Rounds and extra turns"
_END = "The end"
_CLOCK = "The clock"
_SUPPORT = "Support cards"
_BONUS = "Map card bonuses"
_CHOICES = "Choices"


def _fill(template: str, /, **values: int | str) -> str:
    """Fills a template, in which `{a_gem}` has the gem's article and `{bonus}` is a card's text."""
    if "gem" in values:
        values["a_gem"] = a_gem(str(values["gem"]))
    if "{bonus}" in template:
        text = BONUSES[int(values["card"])].text
        values["bonus"] = text[0].lower() + text[1:]
    return template.format_map(values)


def _placed(card: int, score: int, origin: str = "") -> str:
    placed = f"Card {card} goes {origin}onto the map ({score} of {CARD_COUNT})"
    return placed if score == CARD_COUNT else f"{placed}. Bonus: {BONUSES[card].text}"


def _placed_from_deck(card: int, score: int) -> str:
    return _placed(card, score, "from the deck ")


def _ended(ending: str, score: int) -> str:
    return f"{ENDINGS[ending]}, with {score} of {CARD_COUNT} cards on the map"


def _not_an_answer(source: int) -> str:
    name = SOURCE_NAMES[source]
    if name in BONUSES:
        return f"that is no answer to the question of bonus {name} ({BONUSES[source].text})"
    wanted = "a seat for the wild-card" if name == "wild-card" else "an empty card to place"
    return f"that is no answer to the open question: choose {wanted}"


def _too_few(holder: str, gem: str, count: int) -> str:
    return f"{holder} {'only one' if count else 'no'} {gem}"


_EFFECTS: WordTable = {
    "round-began": ("Round {round}", _ROUNDS),
    "turn-began": ("It is the turn of {seat}", _TURN),
    "extra-turn-began": ("{seat} takes an extra turn", _ROUNDS),
    "extra-turn-earned": ("{seat} earns an extra turn", _ROUNDS),
    "deck-emptied": ("The deck runs out: each seat has one more turn, ending with {seat}", _END),
    "match-ended": (_ended, _END),
    "timed-out": ("{seat} runs out of time", _CLOCK),
    "resigned": ("{seat} resigns", _END),
    "card-dealt": ("Card {card} is dealt to the {slot} slot", _REFILL),
    "slot-blocked": ("The bag is empty, so the {slot} slot stays open", _REFILL),
    "card-placed": (_placed, _COMPLETE),
    "card-placed-from-deck": (_placed_from_deck, _BONUS),
    "bonus-repeated": ("The bonus of card {card} is repeated: {bonus}", _BONUS),
    "bonus-lapsed": ("The bonus of card {card} cannot be carried out", _BONUS),
    "gem-laid": ("Card {card} gets {a_gem} from the bag", _REFILL),
    "gem-dug": ("{seat} digs {a_gem} from card {card}", _TURN),
    "gem-sold": ("{seat} sells {a_gem} for {amount}", _TURN),
    "gem-drawn": ("{seat} draws {a_gem} from the bag", _SUPPORT),
    "gem-moved": ("{seat} moves {a_gem} from card {card} to card {to_card}", _SUPPORT),
    "gem-destroyed": ("{seat} destroys {a_gem} on card {card}", _SUPPORT),
    "gem-crushed": ("The bag loses {a_gem}, which is destroyed", _BONUS),
    "gem-returned": ("Card {card} gives {a_gem} back to the bag", _BONUS),
    "gem-handed-in": ("{seat} returns {a_gem} to the bag", _BONUS),
    "support-dealt": ("The market offers {support}", _SUPPORT),
    "support-bought": ("{seat} buys {support} for {amount}", _TURN),
    "support-taken": ("{seat} takes {support} for nothing", _BONUS),
    "support-pinned": ("The team pins {support} beside the market", _BONUS),
    "support-returned": ("{seat} gives {support} back", _BONUS),
    "support-borrowed": ("{seat} borrows {support} for one use", _BONUS),
    "market-refreshed": ("{seat} refreshes the market", _TURN),
    "money-gained": ("{seat} gains {amount}", _BONUS),
    "money-paid": ("{seat} pays {amount}", _BONUS),
    "interest-paid": ("{seat} gains {amount} in interest", _SUPPORT),
    "storehouse-filled": ("The storehouse now holds {amount}", _SUPPORT),
    "storehouse-emptied": ("{seat} withdraws {amount} from the storehouse", _SUPPORT),
    "gem-price-raised": ("This round, {a_gem} sells for {price}", _BONUS),
    "market-halved": ("Support cards are at half price until the round ends", _BONUS),
    "doppelganger-shared": ("Everyone has a doppelganger until the round ends", _BONUS),
    "seat-chosen": ("{seat} chooses {chosen_seat}", _CHOICES),
    "card-chosen": ("{seat} chooses card {card}", _CHOICES),
    "support-chosen": ("{seat} chooses {support}", _CHOICES),
    "declined": ("{seat} declines", _CHOICES),
}

_REFUSALS: WordTable = {
    "match-over": ("the match is over", _END),
    "not-your-turn": ("it is for {seat} to decide now", _TURN),
    "no-question": ("no question is open; take an action", _CHOICES),
    "not-an-answer": (_not_an_answer, _CHOICES),
    "needs-support": ("that needs the support card {support}", _SUPPORT),
    "already-used": ("{support} has been used this turn", _SUPPORT),
    "not-in-row": ("card {card} is not in the row", _TURN),
    "not-on-card": (lambda card, gem, count: _too_few(f"card {card} has", gem, count), _TURN),
    "not-in-hand": (lambda gem, count: _too_few("you have", gem, count), _TURN),
    "not-on-sale": ("{support} is not in the market", _TURN),
    "too-dear": ("{support} costs {cost}, and you have {money}", _TURN),
    "not-on-map": ("card {card} is not on the map", _SUPPORT),
    "not-ready": ("double-bonus is not ready until round {round}", _SUPPORT),
    "same-card": ("the gem must move to another card", _SUPPORT),
    "bag-empty": ("the bag is empty", _SUPPORT),
    "storehouse-empty": ("there is no money on the storehouse", _SUPPORT),
    "no-such-action": ("Mine Map has no such action", _TURN),
}

PHRASEBOOK = Phrasebook(
    phrases_for(DECLARATIONS.effects, _EFFECTS, headings=("round-began",), fill=_fill),
    phrases_for(DECLARATIONS.refusals, _REFUSALS, fill=_fill),
    labels={
        "gem": GEM_NAMES,
        "support": SUPPORT_NAMES,
        "ending": ENDING_NAMES,
        "slot": ("first", "second", "third", "fourth"),
    },
)
