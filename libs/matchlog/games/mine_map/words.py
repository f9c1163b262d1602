"""The story of a match, and the reasons for refusing an action."""

from matchlog.core.phrases import Phrase, Phrasebook
from matchlog.games.mine_map.cards import (
    BONUSES,
    CARD_COUNT,
    ENDING_NAMES,
    GEM_NAMES,
    SOURCE_NAMES,
    SUPPORT_NAMES,
)
from matchlog.games.mine_map.questions import a_gem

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


def _phrase(fields: str, words: str, rule: str, heading: bool = False) -> Phrase:
    """A template, in which `{a_gem}` is the gem with its article and `{bonus}` the card's text."""

    def fill(**values: int | str) -> str:
        if "gem" in values:
            values["a_gem"] = a_gem(str(values["gem"]))
        if "{bonus}" in words:
            text = BONUSES[int(values["card"])].text
            values["bonus"] = text[0].lower() + text[1:]
        return words.format_map(values)

    return Phrase(tuple(fields.split()), fill, rule, heading=heading)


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


_EFFECTS = {
    "round-began": _phrase("round", "Round {round}", _ROUNDS, heading=True),
    "turn-began": _phrase("seat", "It is the turn of {seat}", _TURN),
    "extra-turn-began": _phrase("seat", "{seat} takes an extra turn", _ROUNDS),
    "extra-turn-earned": _phrase("seat", "{seat} earns an extra turn", _ROUNDS),
    "deck-emptied": _phrase(
        "seat", "The deck runs out: each seat has one more turn, ending with {seat}", _END
    ),
    "match-ended": Phrase(("ending", "score"), _ended, _END),
    "timed-out": _phrase("seat", "{seat} runs out of time", _CLOCK),
    "resigned": _phrase("seat", "{seat} resigns", _END),
    "card-dealt": _phrase("card slot", "Card {card} is dealt to the {slot} slot", _REFILL),
    "slot-blocked": _phrase("slot", "The bag is empty, so the {slot} slot stays open", _REFILL),
    "card-placed": Phrase(("card", "score"), _placed, _COMPLETE),
    "card-placed-from-deck": Phrase(("card", "score"), _placed_from_deck, _BONUS),
    "bonus-repeated": _phrase("card", "The bonus of card {card} is repeated: {bonus}", _BONUS),
    "bonus-lapsed": _phrase("card", "The bonus of card {card} cannot be carried out", _BONUS),
    "gem-laid": _phrase("card gem", "Card {card} gets {a_gem} from the bag", _REFILL),
    "gem-dug": _phrase("seat card gem", "{seat} digs {a_gem} from card {card}", _TURN),
    "gem-sold": _phrase("seat gem amount", "{seat} sells {a_gem} for {amount}", _TURN),
    "gem-drawn": _phrase("seat gem", "{seat} draws {a_gem} from the bag", _SUPPORT),
    "gem-moved": _phrase(
        "seat card gem to_card", "{seat} moves {a_gem} from card {card} to card {to_card}", _SUPPORT
    ),
    "gem-destroyed": _phrase("seat card gem", "{seat} destroys {a_gem} on card {card}", _SUPPORT),
    "gem-crushed": _phrase("gem", "The bag loses {a_gem}, which is destroyed", _BONUS),
    "gem-returned": _phrase("card gem", "Card {card} gives {a_gem} back to the bag", _BONUS),
    "gem-handed-in": _phrase("seat gem", "{seat} returns {a_gem} to the bag", _BONUS),
    "support-dealt": _phrase("support stall", "The market offers {support}", _SUPPORT),
    "support-bought": _phrase("seat support amount", "{seat} buys {support} for {amount}", _TURN),
    "support-taken": _phrase("seat support", "{seat} takes {support} for nothing", _BONUS),
    "support-pinned": _phrase("support", "The team pins {support} beside the market", _BONUS),
    "support-returned": _phrase("seat support", "{seat} gives {support} back", _BONUS),
    "support-borrowed": _phrase("seat support", "{seat} borrows {support} for one use", _BONUS),
    "market-refreshed": _phrase("seat", "{seat} refreshes the market", _TURN),
    "money-gained": _phrase("seat amount", "{seat} gains {amount}", _BONUS),
    "money-paid": _phrase("seat amount", "{seat} pays {amount}", _BONUS),
    "interest-paid": _phrase("seat amount", "{seat} gains {amount} in interest", _SUPPORT),
    "storehouse-filled": _phrase("amount", "The storehouse now holds {amount}", _SUPPORT),
    "storehouse-emptied": _phrase(
        "seat amount", "{seat} withdraws {amount} from the storehouse", _SUPPORT
    ),
    "gem-price-raised": _phrase("gem price", "This round, {a_gem} sells for {price}", _BONUS),
    "market-halved": _phrase("", "Support cards are at half price until the round ends", _BONUS),
    "doppelganger-shared": _phrase("", "Everyone has a doppelganger until the round ends", _BONUS),
    "seat-chosen": _phrase("seat chosen_seat", "{seat} chooses {chosen_seat}", _CHOICES),
    "card-chosen": _phrase("seat card", "{seat} chooses card {card}", _CHOICES),
    "support-chosen": _phrase("seat support", "{seat} chooses {support}", _CHOICES),
    "declined": _phrase("seat", "{seat} declines", _CHOICES),
}

_REFUSALS = {
    "match-over": _phrase("", "the match is over", _END),
    "not-your-turn": _phrase("seat", "it is for {seat} to decide now", _TURN),
    "no-question": _phrase("", "no question is open; take an action", _CHOICES),
    "not-an-answer": Phrase(("source",), _not_an_answer, _CHOICES),
    "needs-support": _phrase("support", "that needs the support card {support}", _SUPPORT),
    "already-used": _phrase("support", "{support} has been used this turn", _SUPPORT),
    "not-in-row": _phrase("card", "card {card} is not in the row", _TURN),
    "not-on-card": Phrase(
        ("card", "gem", "count"),
        lambda card, gem, count: _too_few(f"card {card} has", gem, count),
        _TURN,
    ),
    "not-in-hand": Phrase(
        ("gem", "count"), lambda gem, count: _too_few("you have", gem, count), _TURN
    ),
    "not-on-sale": _phrase("support", "{support} is not in the market", _TURN),
    "too-dear": _phrase(
        "support cost money", "{support} costs {cost}, and you have {money}", _TURN
    ),
    "not-on-map": _phrase("card", "card {card} is not on the map", _SUPPORT),
    "not-ready": _phrase("round", "double-bonus is not ready until round {round}", _SUPPORT),
    "same-card": _phrase("", "the gem must move to another card", _SUPPORT),
    "bag-empty": _phrase("", "the bag is empty", _SUPPORT),
    "storehouse-empty": _phrase("", "there is no money on the storehouse", _SUPPORT),
    "no-such-action": _phrase("", "Mine Map has no such action", _TURN),
}

PHRASEBOOK = Phrasebook(
    effects=_EFFECTS,
    refusals=_REFUSALS,
    labels={
        "gem": GEM_NAMES,
        "support": SUPPORT_NAMES,
        "ending": ENDING_NAMES,
        "slot": ("first", "second", "third", "fourth"),
    },
)
