"""The words for every effect and refusal."""

from collections.abc import Callable
from typing import Any

from matchlog.core.phrases import Phrase, Phrasebook
from matchlog.games.magic_maze.terms import (
    CHARACTERS,
    COLOURS,
    GESTURES,
    GLYPHS,
    HANDS,
    POWERS,
    TILE_IDS,
    Spot,
)


def clock(ms: int) -> str:
    """A span of time as minutes and seconds: 2:05."""
    minutes, seconds = divmod(ms // 1000, 60)
    return f"{minutes}:{seconds:02}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _filler(template: str) -> Callable[..., str]:
    """Fills a template, which may also use `at`, `sand` and `cells`, made from the values."""

    def words(**values: Any) -> str:
        if "hero" in values:
            colour = values["hero"]
            values["hero"] = f"the {colour} {CHARACTERS[colour]} {GLYPHS[colour]}"
        if "x" in values:
            values["at"] = Spot(values["x"], values["y"], values["mall"])
        if "sand_ms" in values:
            values["sand"] = clock(values["sand_ms"])
        if "distance" in values:
            values["cells"] = counted(values["distance"], "cell")
        if "flips" in values:
            values["flips"] = counted(values["flips"], "flip")
        return template.format_map(values)

    return words


def _phrase(fields: str, template: str, rule: str, heading: bool = False) -> Phrase:
    """In `fields`, `at` stands for the three numbers of a cell."""
    names = [part for name in fields.split() for part in (Spot._fields if name == "at" else [name])]
    return Phrase(tuple(names), _filler(template), rule, heading=heading)


_SETUP = "Setting up"
_HANDS = "Action tiles"
_SOLO = "Playing alone"
_MOVING = "Moving"
_ESCALATORS = "Escalators"
_VORTEXES = "Vortexes"
_EXPLORING = "Exploring"
_STALE = "Acting at the same time"
_SAND = "The sand"
_THEFT = "The theft"
_EXITS = "Leaving"
_TALK = "Communication"
_SCENARIOS = "Named rules"
_MAGE = "The mage's ball"
_CAMERAS = "Cameras"
_REMODEL = "Remodel"
_TWO_MALLS = "Two malls"
_RESULT = "The result"

_EFFECTS = {
    "mall-opened": _phrase("tile mall", "a mall opens with tile {tile}", _SETUP),
    "hero-placed": _phrase("hero at", "{hero} stands at {at}", _SETUP),
    "hand-dealt": _phrase("seat hand", "{seat} holds {hand}", _HANDS),
    "top-shown": _phrase("tile", "the deck shows tile {tile}", _SCENARIOS),
    "started": _phrase("seat sand_ms", "{seat} turns the sand timer: {sand} to go", _SAND, True),
    "moved": _phrase(
        "seat hero direction distance at",
        "{seat} moves {hero} {cells} {direction}, to {at}",
        _MOVING,
    ),
    "rode": _phrase("seat hero at", "{seat} takes {hero} by escalator to {at}", _ESCALATORS),
    "warped": _phrase("seat hero at", "{seat} sends {hero} to the vortex at {at}", _VORTEXES),
    "explored": _phrase("seat hero at", "{seat} explores beyond {at} with {hero}", _EXPLORING),
    "conjured": _phrase("seat at", "{seat} looks beyond {at} through the crystal ball", _MAGE),
    "tile-laid": _phrase("tile at turn", "tile {tile} is laid, its corner at {at}", _EXPLORING),
    "ball-used": _phrase("at", "the crystal ball at {at} goes dark", _MAGE),
    "camera-destroyed": _phrase("at", "the barbarian smashes the camera at {at}", _CAMERAS),
    "timers-watched": _phrase("", "two cameras are watching: the timers are closed", _CAMERAS),
    "timers-unwatched": _phrase("", "the timers can be entered again", _CAMERAS),
    "flipped": _phrase(
        "hero at sand_ms", "{hero} flips the sand at {at}: {sand} to go", _SAND, True
    ),
    "hands-passed": _phrase("", "everyone passes their action tile on", _SCENARIOS),
    "pile-shuffled": _phrase("", "the seven actions are shuffled into a new pile", _SOLO),
    "pile-recycled": _phrase("", "the discards are turned back over", _SOLO),
    "action-turned": _phrase("seat power", "{seat} turns over {power}", _SOLO),
    "remodel-due": _phrase("", "the mall is remodelled: two tiles must go", _REMODEL),
    "discarded": _phrase("seat tile", "{seat} puts tile {tile} under the deck", _REMODEL),
    "stole": _phrase("", "the heroes grab the items, and the alarm goes off", _THEFT, True),
    "hero-left": _phrase("hero", "{hero} is out", _EXITS),
    "talk-opened": _phrase("", "a talk window opens", _TALK),
    "talk-closed": _phrase("", "silence falls again", _TALK),
    "said": _phrase("seat", "{seat} says: {text}", _TALK),
    "pointed": _phrase("seat at", "{seat} points at {at}", _TALK),
    "gestured": _phrase("seat gesture", "{seat} gestures: {gesture}", _TALK),
    "stared": _phrase("seat other_seat", "{seat} stares at {other_seat}", _TALK),
    "nudged": _phrase(
        "seat other_seat", '{seat} puts the "Do something!" pawn in front of {other_seat}', _TALK
    ),
    "won": _phrase("flips", "all four heroes have escaped: the team wins with {flips}", _RESULT),
    "sand-ran-out": _phrase(
        "", "the sand runs out, and the guards close in: the team loses", _SAND
    ),
    "remodel-failed": _phrase("", "no two tiles can go: the team loses", _REMODEL),
    "resigned": _phrase("seat", "{seat} resigns: the team loses", _RESULT),
    "time-called": _phrase("", "time is called: the team loses", _RESULT),
}

_REFUSALS = {
    "match-over": _phrase("", "the match is over", _RESULT),
    "not-started": _phrase("", "the sand is not running yet: send `start` first", _SAND),
    "already-started": _phrase("", "the sand is already running", _SAND),
    "not-in-hand": _phrase("seat power", "{seat} does not hold {power}", _HANDS),
    "no-pile": _phrase("", "`next` is only for playing alone with a pile", _SOLO),
    "discard-first": _phrase("due", "the remodel comes first: {due} more to discard", _REMODEL),
    "hero-gone": _phrase("hero", "{hero} has left", _EXITS),
    "hero-moved": _phrase("hero at", "{hero} is no longer there, but at {at}", _STALE),
    "wall-ahead": _phrase("hero at", "a wall, a shop or the edge stops {hero} at {at}", _MOVING),
    "orange-wall": _phrase("hero at", "an orange wall stops {hero} at {at}", _MOVING),
    "occupied": _phrase("hero at", "{hero} cannot enter {at}: a hero is on it", _MOVING),
    "timer-watched": _phrase("hero at", "cameras keep {hero} off the timer at {at}", _CAMERAS),
    "tile-taken": _phrase(
        "hero at", "{hero} cannot enter {at}: another hero is on that tile", _SCENARIOS
    ),
    "no-escalator": _phrase("hero", "{hero} is not at an escalator", _ESCALATORS),
    "vortexes-off": _phrase("", "the vortexes are out of order in this scenario", _SCENARIOS),
    "alarm-on": _phrase("", "the alarm has shut the vortexes down", _THEFT),
    "not-a-vortex": _phrase("hero", "that is no vortex for {hero}", _VORTEXES),
    "not-on-vortex": _phrase("hero", "{hero} must stand on a vortex of its colour", _TWO_MALLS),
    "same-mall": _phrase("", "a vortex leads only to the other mall", _TWO_MALLS),
    "all-in-one-mall": _phrase("", "all four heroes would be in one mall", _TWO_MALLS),
    "not-on-explore": _phrase(
        "hero", "{hero} is not on an explore space of its colour", _EXPLORING
    ),
    "not-open": _phrase("", "that is not an open explore space", _EXPLORING),
    "deck-empty": _phrase("", "the deck is empty", _EXPLORING),
    "no-ball": _phrase("", "the mage is not on a crystal ball that works", _MAGE),
    "already-stolen": _phrase("", "the items are already stolen", _THEFT),
    "not-on-item": _phrase("hero", "{hero} is not on an item that it may steal", _THEFT),
    "no-discard-due": _phrase("", "no tile has to be discarded now", _REMODEL),
    "not-in-mall": _phrase("tile", "tile {tile} is not in the mall", _REMODEL),
    "start-tile": _phrase("tile", "tile {tile} is a start tile", _REMODEL),
    "tile-in-use": _phrase("tile", "tile {tile} holds a hero or something used", _REMODEL),
    "cuts-off": _phrase("tile", "without tile {tile}, part of the mall is cut off", _REMODEL),
    "no-second": _phrase("tile", "no second tile could follow tile {tile}", _REMODEL),
    "silence": _phrase("", "no talk window is open", _TALK),
    "gestures-only": _phrase("", "this scenario allows only `point` and `gesture`", _SCENARIOS),
    "no-tile-there": _phrase("", "no tile lies there", _TALK),
    "no-other-seat": _phrase("number", "{number} is not another seat at this table", _TALK),
    "nudges-off": _phrase("", 'this scenario has no "Do something!" pawn', _SCENARIOS),
    "leader-only": _phrase("", "only the leader, who has no action tile, may nudge", _SCENARIOS),
}

PHRASEBOOK = Phrasebook(
    _EFFECTS,
    _REFUSALS,
    labels={
        "hero": COLOURS,
        "direction": POWERS[:4],
        "power": POWERS,
        "hand": tuple(", ".join(hand) or "no action tile" for hand in HANDS),
        "tile": TILE_IDS,
        "gesture": GESTURES,
    },
)
