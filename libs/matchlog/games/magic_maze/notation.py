"""Actions, and the text that stands for them."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

import msgspec

from matchlog.core.errors import NotationError
from matchlog.core.text import MAX_NUMBER, is_printable, parse_number, quote, unknown
from matchlog.games.magic_maze.catalogue import coded
from matchlog.games.magic_maze.codes import Verb
from matchlog.games.magic_maze.terms import (
    COLOURS,
    DIRECTIONS,
    GESTURES,
    MAX_PLAYERS,
    POWERS,
    TILE_IDS,
    Spot,
)

MAX_SAY_CHARS = 200

_DISTANCE = coded("magic-maze/distance")
_SEAT = coded("magic-maze/seat")
_COORDINATE = coded("magic-maze/coordinate")


class _Action(msgspec.Struct, frozen=True):
    def __str__(self) -> str:
        return " ".join([type(self).__name__.lower(), *map(str, msgspec.structs.astuple(self))])


def _from(origin: Spot | None) -> str:
    return "" if origin is None else f" from {origin}"


class Move(_Action, frozen=True):
    hero: str
    direction: str
    distance: int
    origin: Spot | None = None
    """Where the sender saw the hero. If it is no longer there, the action is refused."""

    def __str__(self) -> str:
        return f"move {self.hero} {self.direction} {self.distance}{_from(self.origin)}"


class Escalator(_Action, frozen=True):
    hero: str
    origin: Spot | None = None

    def __str__(self) -> str:
        return f"escalator {self.hero}{_from(self.origin)}"


class Vortex(_Action, frozen=True):
    hero: str
    target: Spot
    origin: Spot | None = None

    def __str__(self) -> str:
        return f"vortex {self.hero} {self.target}{_from(self.origin)}"


class Explore(_Action, frozen=True):
    hero: str
    origin: Spot | None = None

    def __str__(self) -> str:
        return f"explore {self.hero}{_from(self.origin)}"


class ExploreAt(_Action, frozen=True):
    target: Spot

    def __str__(self) -> str:
        return f"explore at {self.target}"


class Start(_Action, frozen=True):
    """Turns the sand timer."""


class Steal(_Action, frozen=True):
    """Takes the four items."""


class Next(_Action, frozen=True):
    """Turns over the solo pile's top action."""


class Discard(_Action, frozen=True):
    tile: str


class Say(_Action, frozen=True):
    text: str


class Point(_Action, frozen=True):
    target: Spot


class Gesture(_Action, frozen=True):
    name: str


class Stare(_Action, frozen=True):
    seat: int


class Nudge(_Action, frozen=True):
    seat: int


HeroAction: TypeAlias = Move | Escalator | Vortex | Explore
Chatter: TypeAlias = Say | Point | Gesture | Stare | Nudge
Action: TypeAlias = HeroAction | ExploreAt | Start | Steal | Next | Discard | Chatter

HELP = {
    "start": "turn the sand timer",
    "move yellow N 2": "move a hero in a line: N, E, S or W",
    "move yellow N 2 from 1,2": "the same, but only if the hero is still there",
    "escalator green": "take a hero to the escalator's other end",
    "vortex purple 5,-2": "send a hero to a vortex of its colour",
    "explore orange": "lay a tile beyond the explore space that the hero stands on",
    "explore at 2,0": "lay a tile beyond any open explore space, with the mage on a ball",
    "steal": "take the items, once every hero stands on one",
    "next": "alone: turn over the next action",
    "discard 7": "remodel: take a tile out of the mall",
    "say go north": "talk, when talk is allowed",
    "point 3,2": "point at a cell, when talk is allowed",
    "gesture hurry": f"{', '.join(GESTURES)}, when talk is allowed",
    "stare 2": "stare at a seat",
    "nudge 2": 'put the "Do something!" pawn in front of a seat',
}


@lru_cache(maxsize=4096)  # A long log holds the same few hundred actions over and over.
def parse(text: str) -> Action:
    verb, *rest = text.split(maxsplit=1) or [""]
    verb, tail = verb.lower(), "".join(rest).strip()
    if verb == "say":
        return _say(tail)
    if verb not in _FORMS:
        raise NotationError(unknown(coded("magic-maze/action"), verb, [*_FORMS, "say"]))
    words = ",".join(part.strip() for part in tail.lower().split(",")).split()
    if verb == "explore" and words[:1] == ["at"]:
        verb, words = "explore at", words[1:]
    form, build, readers = _FORMS[verb]
    if form.endswith(_FROM) and words[len(readers) :][:1] == ["from"]:
        del words[len(readers)]
        readers = (*readers, _spot)
    if len(words) != len(readers):
        usage = f"{verb} {form}".rstrip()
        raise NotationError(coded("magic-maze/usage", usage=usage))
    return build(*(read(word) for read, word in zip(readers, words, strict=True)))


def _say(text: str) -> Say:
    if not is_printable(text):
        raise NotationError(coded("magic-maze/say-unprintable"))
    text = " ".join(text.split())
    if not 1 <= len(text) <= MAX_SAY_CHARS:
        raise NotationError(coded("magic-maze/say-length", most=MAX_SAY_CHARS))
    return Say(text)


def _one_of(what: str, names: tuple[str, ...]) -> Callable[[str], str]:
    def read(word: str) -> str:
        if word not in names:
            raise NotationError(unknown(what, word, names))
        return word

    return read


def _direction(word: str) -> str:
    if word.upper() not in DIRECTIONS and word not in POWERS[: len(DIRECTIONS)]:
        raise NotationError(unknown(coded("magic-maze/direction"), word, DIRECTIONS))
    return word[0].upper()


def _distance(word: str) -> int:
    return parse_number(word, _DISTANCE, low=1)


def _seat(word: str) -> int:
    return parse_number(word, _SEAT, high=MAX_PLAYERS - 1)


def _spot(word: str) -> Spot:
    found = re.fullmatch(r"([^,]+),([^,]+)(?:,([01]))?", word)
    if not found:
        raise NotationError(coded("magic-maze/cell-form", word=quote(word)))
    x, y = (parse_number(part, _COORDINATE, low=-MAX_NUMBER) for part in found.group(1, 2))
    return Spot(x, y, int(found[3] or 0))


_hero = _one_of(coded("magic-maze/hero"), COLOURS)
_tile = _one_of(coded("magic-maze/tile"), TILE_IDS)
_gesture = _one_of(coded("magic-maze/gesture"), GESTURES)
_FROM = "[from x,y]"
_FORMS: dict[str, tuple[str, Callable[..., Action], tuple[Callable[[str], Any], ...]]] = {
    "start": ("", Start, ()),
    "move": (f"COLOUR N|E|S|W DISTANCE {_FROM}", Move, (_hero, _direction, _distance)),
    "escalator": (f"COLOUR {_FROM}", Escalator, (_hero,)),
    "vortex": (f"COLOUR x,y {_FROM}", Vortex, (_hero, _spot)),
    "explore": (f"COLOUR {_FROM}", Explore, (_hero,)),
    "explore at": ("x,y", ExploreAt, (_spot,)),
    "steal": ("", Steal, ()),
    "next": ("", Next, ()),
    "discard": ("TILE", Discard, (_tile,)),
    "point": ("x,y", Point, (_spot,)),
    "gesture": ("|".join(GESTURES), Gesture, (_gesture,)),
    "stare": ("SEAT", Stare, (_seat,)),
    "nudge": ("SEAT", Nudge, (_seat,)),
}

Numbers: TypeAlias = tuple[int, int, int, int, Spot | None, Spot | None]
"""An action as the engine takes it: verb, hero, direction, number, target and origin."""

_BARE: dict[int, Action] = {Verb.DO_START: Start(), Verb.DO_STEAL: Steal(), Verb.DO_NEXT: Next()}


def to_numbers(action: Action) -> Numbers:
    match action:
        case Move(hero, direction, distance, origin):
            way = DIRECTIONS.index(direction)
            return Verb.DO_MOVE, COLOURS.index(hero), way, distance, None, origin
        case Escalator(hero, origin):
            return Verb.DO_ESCALATOR, COLOURS.index(hero), 0, 0, None, origin
        case Vortex(hero, target, origin):
            return Verb.DO_VORTEX, COLOURS.index(hero), 0, 0, target, origin
        case Explore(hero, origin):
            return Verb.DO_EXPLORE, COLOURS.index(hero), 0, 0, None, origin
        case ExploreAt(target):
            return Verb.DO_EXPLORE_AT, 0, 0, 0, target, None
        case Point(target):
            return Verb.DO_POINT, 0, 0, 0, target, None
        case Discard(tile):
            return Verb.DO_DISCARD, 0, 0, TILE_IDS.index(tile), None, None
        case Gesture(name):
            return Verb.DO_GESTURE, 0, 0, GESTURES.index(name), None, None
        case Stare(seat):
            return Verb.DO_STARE, 0, 0, seat, None, None
        case Nudge(seat):
            return Verb.DO_NUDGE, 0, 0, seat, None, None
    return Verb[f"DO_{type(action).__name__.upper()}"], 0, 0, 0, None, None


@lru_cache(maxsize=4096)
def from_numbers(listed: tuple[int, int, int, int, Spot | None]) -> Action:
    """An action that the engine lists as legal."""
    verb, hero, direction, number, target = listed
    match verb, target:
        case Verb.DO_MOVE, _:
            return Move(COLOURS[hero], DIRECTIONS[direction], number)
        case Verb.DO_ESCALATOR, _:
            return Escalator(COLOURS[hero])
        case Verb.DO_VORTEX, Spot() as vortex:
            return Vortex(COLOURS[hero], vortex)
        case Verb.DO_EXPLORE, _:
            return Explore(COLOURS[hero])
        case Verb.DO_EXPLORE_AT, Spot() as door:
            return ExploreAt(door)
        case Verb.DO_DISCARD, _:
            return Discard(TILE_IDS[number])
    return _BARE[verb]
