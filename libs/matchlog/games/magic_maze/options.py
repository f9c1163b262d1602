"""A match's options, and how they are settled into the form that a log keeps."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from matchlog.core.errors import InputError
from matchlog.core.text import MAX_NUMBER, parse_number
from matchlog.games.magic_maze.catalogue import coded
from matchlog.games.magic_maze.scenarios import (
    LAST_SCENARIO,
    Number,
    Scenario,
    Side,
    built_in_scenario,
    checked,
    read_scenario,
)
from matchlog.games.magic_maze.terms import MAX_PLAYERS
from matchlog.games.magic_maze.tile_faces import Face
from matchlog.games.magic_maze.tileset import built_in_tiles, read_tiles, write_tiles

_FIRST_ADJUSTABLE = 8
_FEWEST_WITH_LEADER = 3


class Options(msgspec.Struct, frozen=True):
    scenario: Annotated[
        Number | str | Scenario, Meta(description="A scenario's number, 1 to 17, or its file")
    ] = 1
    tiles: Annotated[str | None, Meta(description="A tile set's file, instead of ours")] = None
    side: Annotated[
        Side | None, Meta(description="The start tile's side, in scenarios 8 to 17")
    ] = None
    last_tile: Annotated[
        Annotated[int, Meta(ge=12, le=24)] | None,
        Meta(description="The deck's highest tile, in scenarios 8 to 17; more is harder"),
    ] = None
    sand_seconds: Annotated[
        int, Meta(ge=1, le=MAX_NUMBER, description="How long the sand timer runs")
    ] = 180
    solo: Annotated[
        Literal["pile", "free"],
        Meta(description="Alone: turn actions from a pile, or have all seven at once"),
    ] = "pile"
    talk: Annotated[bool, Meta(description="Whether scenario 1 allows talk at any time")] = True
    auto_steal: Annotated[
        bool, Meta(description="Steal as soon as every hero is on its item, unasked")
    ] = False


def settle(options: Options, players: int) -> Options:
    """Spells out the scenario, with `side` and `last_tile` folded in, and the tile set."""
    scenario = _adjusted(scenario_of(options), options)
    if "leader" in scenario.rules and players < _FEWEST_WITH_LEADER:
        raise InputError(coded("magic-maze/too-few-for-leader", players=players))
    if "leader" not in scenario.rules and players == MAX_PLAYERS:
        raise InputError(coded("magic-maze/needs-leader"))
    tiles = write_tiles(faces_of(options).values())
    return replace(options, scenario=scenario, tiles=tiles, side=None, last_tile=None)


def scenario_of(options: Options) -> Scenario:
    scenario = options.scenario
    with errors_at(_option("scenario")):
        if isinstance(scenario, str) and re.fullmatch(r"\s*[+-]?[0-9]+\s*", scenario):
            scenario = parse_number(scenario, coded("magic-maze/scenario-number"), 1, LAST_SCENARIO)
        if isinstance(scenario, int):
            scenario = built_in_scenario(scenario)
        return checked(read_scenario(scenario) if isinstance(scenario, str) else scenario)


def faces_of(options: Options) -> Mapping[str, Face]:
    with errors_at(_option("tiles")):
        return read_tiles(built_in_tiles() if options.tiles is None else options.tiles)


@contextmanager
def errors_at(place: str) -> Iterator[None]:
    """Puts the place of the fault before the message of any InputError."""
    try:
        yield
    except InputError as error:
        raise InputError(coded("magic-maze/at", place=place, cause=str(error))) from None


def _option(name: str) -> str:
    return coded("magic-maze/option", name=name)


def _adjusted(scenario: Scenario, options: Options) -> Scenario:
    for name, value in (("side", options.side), ("last_tile", options.last_tile)):
        if value is not None and (scenario.number or 0) < _FIRST_ADJUSTABLE:
            which = coded("magic-maze/scenario-file")
            if scenario.number:
                which = coded("magic-maze/scenario", number=scenario.number)
            raise InputError(coded("magic-maze/not-adjustable", name=name, which=which))
    if options.last_tile is not None:
        scenario = replace(scenario, deck=tuple(map(str, range(2, options.last_tile + 1))), top=())
    return replace(scenario, side=options.side or scenario.side)
