"""The words for every effect and refusal."""

from typing import Any

from matchlog.core.phrases import Phrasebook, WordTable, phrases_for
from matchlog.games.magic_maze.declarations import DECLARATIONS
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


def _fill(template: str, /, **values: Any) -> str:
    """Fills a template, which may also use `at`, `sand` and `cells`, made from the values."""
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

_EFFECTS: WordTable = {
    "mall-opened": ("a mall opens with tile {tile}", _SETUP),
    "hero-placed": ("{hero} stands at {at}", _SETUP),
    "hand-dealt": ("{seat} holds {hand}", _HANDS),
    "top-shown": ("the deck shows tile {tile}", _SCENARIOS),
    "started": ("{seat} turns the sand timer: {sand} to go", _SAND),
    "moved": ("{seat} moves {hero} {cells} {direction}, to {at}", _MOVING),
    "rode": ("{seat} takes {hero} by escalator to {at}", _ESCALATORS),
    "warped": ("{seat} sends {hero} to the vortex at {at}", _VORTEXES),
    "explored": ("{seat} explores beyond {at} with {hero}", _EXPLORING),
    "conjured": ("{seat} looks beyond {at} through the crystal ball", _MAGE),
    "tile-laid": ("tile {tile} is laid, its corner at {at}", _EXPLORING),
    "ball-used": ("the crystal ball at {at} goes dark", _MAGE),
    "camera-destroyed": ("the barbarian smashes the camera at {at}", _CAMERAS),
    "timers-watched": ("two cameras are watching: the timers are closed", _CAMERAS),
    "timers-unwatched": ("the timers can be entered again", _CAMERAS),
    "flipped": ("{hero} flips the sand at {at}: {sand} to go", _SAND),
    "hands-passed": ("everyone passes their action tile on", _SCENARIOS),
    "pile-shuffled": ("the seven actions are shuffled into a new pile", _SOLO),
    "pile-recycled": ("the discards are turned back over", _SOLO),
    "action-turned": ("{seat} turns over {power}", _SOLO),
    "remodel-due": ("the mall is remodelled: two tiles must go", _REMODEL),
    "discarded": ("{seat} puts tile {tile} under the deck", _REMODEL),
    "stole": ("the heroes grab the items, and the alarm goes off", _THEFT),
    "hero-left": ("{hero} is out", _EXITS),
    "talk-opened": ("a talk window opens", _TALK),
    "talk-closed": ("silence falls again", _TALK),
    "said": ("{seat} says: {text}", _TALK),
    "pointed": ("{seat} points at {at}", _TALK),
    "gestured": ("{seat} gestures: {gesture}", _TALK),
    "stared": ("{seat} stares at {other_seat}", _TALK),
    "nudged": ('{seat} puts the "Do something!" pawn in front of {other_seat}', _TALK),
    "won": ("all four heroes have escaped: the team wins with {flips}", _RESULT),
    "sand-ran-out": ("the sand runs out, and the guards close in: the team loses", _SAND),
    "remodel-failed": ("no two tiles can go: the team loses", _REMODEL),
    "resigned": ("{seat} resigns: the team loses", _RESULT),
    "time-called": ("time is called: the team loses", _RESULT),
}

_REFUSALS: WordTable = {
    "match-over": ("the match is over", _RESULT),
    "not-started": ("the sand is not running yet: send `start` first", _SAND),
    "already-started": ("the sand is already running", _SAND),
    "not-in-hand": ("{seat} does not hold {power}", _HANDS),
    "no-pile": ("`next` is only for playing alone with a pile", _SOLO),
    "discard-first": ("the remodel comes first: {due} more to discard", _REMODEL),
    "hero-gone": ("{hero} has left", _EXITS),
    "hero-moved": ("{hero} is no longer there, but at {at}", _STALE),
    "wall-ahead": ("a wall, a shop or the edge stops {hero} at {at}", _MOVING),
    "orange-wall": ("an orange wall stops {hero} at {at}", _MOVING),
    "occupied": ("{hero} cannot enter {at}: a hero is on it", _MOVING),
    "timer-watched": ("cameras keep {hero} off the timer at {at}", _CAMERAS),
    "tile-taken": ("{hero} cannot enter {at}: another hero is on that tile", _SCENARIOS),
    "no-escalator": ("{hero} is not at an escalator", _ESCALATORS),
    "vortexes-off": ("the vortexes are out of order in this scenario", _SCENARIOS),
    "alarm-on": ("the alarm has shut the vortexes down", _THEFT),
    "not-a-vortex": ("that is no vortex for {hero}", _VORTEXES),
    "not-on-vortex": ("{hero} must stand on a vortex of its colour", _TWO_MALLS),
    "same-mall": ("a vortex leads only to the other mall", _TWO_MALLS),
    "all-in-one-mall": ("all four heroes would be in one mall", _TWO_MALLS),
    "not-on-explore": ("{hero} is not on an explore space of its colour", _EXPLORING),
    "not-open": ("that is not an open explore space", _EXPLORING),
    "deck-empty": ("the deck is empty", _EXPLORING),
    "no-ball": ("the mage is not on a crystal ball that works", _MAGE),
    "already-stolen": ("the items are already stolen", _THEFT),
    "not-on-item": ("{hero} is not on an item that it may steal", _THEFT),
    "no-discard-due": ("no tile has to be discarded now", _REMODEL),
    "not-in-mall": ("tile {tile} is not in the mall", _REMODEL),
    "start-tile": ("tile {tile} is a start tile", _REMODEL),
    "tile-in-use": ("tile {tile} holds a hero or something used", _REMODEL),
    "cuts-off": ("without tile {tile}, part of the mall is cut off", _REMODEL),
    "no-second": ("no second tile could follow tile {tile}", _REMODEL),
    "silence": ("no talk window is open", _TALK),
    "gestures-only": ("this scenario allows only `point` and `gesture`", _SCENARIOS),
    "no-tile-there": ("no tile lies there", _TALK),
    "no-other-seat": ("{number} is not another seat at this table", _TALK),
    "nudges-off": ('this scenario has no "Do something!" pawn', _SCENARIOS),
    "leader-only": ("only the leader, who has no action tile, may nudge", _SCENARIOS),
}

PHRASEBOOK = Phrasebook(
    phrases_for(
        DECLARATIONS.effects, _EFFECTS, headings=("started", "flipped", "stole"), fill=_fill
    ),
    phrases_for(DECLARATIONS.refusals, _REFUSALS, fill=_fill),
    labels={
        "hero": COLOURS,
        "direction": POWERS[:4],
        "power": POWERS,
        "hand": tuple(", ".join(hand) or "no action tile" for hand in HANDS),
        "tile": TILE_IDS,
        "gesture": GESTURES,
    },
)
