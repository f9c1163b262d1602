"""Sets a position up: from the deal and a script's [setup], or from a view."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import msgspec

from matchlog.core.chance import Chance
from matchlog.core.errors import InputError
from matchlog.core.schema import convert
from matchlog.core.text import check_known
from matchlog.games.magic_maze.catalogue import coded
from matchlog.games.magic_maze.config import NOBODY, MatchConfig, Progress, tile_numbers
from matchlog.games.magic_maze.engine import Engine
from matchlog.games.magic_maze.options import errors_at
from matchlog.games.magic_maze.scenarios import check_deck
from matchlog.games.magic_maze.terms import COLOURS, POWERS, TILE_IDS, Spot
from matchlog.games.magic_maze.tile_faces import CENTRE, CORRIDOR, LOCALS, SHOP
from matchlog.games.magic_maze.view import PHASES, View

DECK_CHANCE, HANDS_CHANCE, HEROES_CHANCE, PILE_CHANCE = range(4)

_FOUR_OR_MORE = (
    ("north",),
    ("west", "vortex"),
    ("south", "explore"),
    ("east", "escalator"),
    ("west",),
    ("east",),
    ("south",),
    ("north",),
)
ACTION_TILES: dict[int, tuple[tuple[str, ...], ...]] = {
    1: (POWERS,),
    2: (("north", "east", "vortex"), ("south", "west", "explore", "escalator")),
    3: (("north", "east"), ("west", "vortex"), ("south", "explore", "escalator")),
    **{players: _FOUR_OR_MORE[:players] for players in range(4, 9)},
}
_IN_SECOND_MALL = ("yellow", "purple")


class Setup(msgspec.Struct):
    deck: list[str | int] | None = None
    heroes: dict[str, Annotated[list[int], msgspec.Meta(min_length=2, max_length=3)]] = {}
    hands: list[list[str]] | None = None
    pile: list[str] | None = None


def deal_out(config: MatchConfig, deal: bytes, written: Mapping[str, Any]) -> Engine:
    setup = convert(written, Setup, "setup")
    with errors_at("setup deck"):
        top, hidden = _deck(config, deal, setup.deck)
    if missing := [
        tile for tile in (*config.start_tiles, *top, *hidden) if tile not in config.faces
    ]:
        raise InputError(
            coded("magic-maze/tiles-missing", tiles=sorted(missing, key=TILE_IDS.index))
        )
    with errors_at("setup hands"):
        engine = config.engine(_hands(config, deal, setup.hands), deal)
    for mall, tile in enumerate(tile_numbers(config.start_tiles)):
        engine.lay(tile, Spot(0, 0, mall), turn=0, used=(), start=True)
    engine.place(_heroes(config, deal, setup.heroes), out=0)
    with errors_at("setup pile"):
        pile = [POWERS.index(power) for power in _pile(config, deal, setup.pile)]
    engine.stack(tile_numbers(top), tile_numbers(hidden), (), pile, turned=0)
    return engine


def rebuild(config: MatchConfig, view: View, deal: bytes) -> Engine:
    """An engine that gives this view, with the hidden orders taken from `deal`."""
    engine = config.engine(view.hands, deal)
    for tile, number in zip(view.tiles, tile_numbers(tile.id for tile in view.tiles), strict=True):
        engine.lay(number, tile.at, tile.turn, tile.used, start=tile.id in config.start_tiles)
    place_heroes(engine, view)
    discards = view.pile.discards if view.pile else ()
    pile = [POWERS.index(power) for power in dict.fromkeys((*discards, *POWERS))]
    top, hidden, bottom = map(tile_numbers, (view.deck.top, view.deck.shuffled, view.deck.bottom))
    engine.stack(top, hidden, bottom, pile, len(discards))
    started_ms = view.sand.started_ms or 0
    engine.resume(
        Progress(
            phase=PHASES.index(view.phase),
            started=view.sand.started_ms is not None,
            stolen=view.stolen,
            talk=view.talk,
            ball_begun=view.ball_begun,
            discards_due=view.discards_due,
            pawn=NOBODY if view.pawn is None else view.pawn,
            flips=view.flips,
            moves=view.moves,
            started_ms=started_ms,
            deadline_ms=view.sand.deadline_ms or 0,
            ended_ms=started_ms + view.sheet.time_ms if view.sheet else 0,
        )
    )
    engine.redeal(deal)
    return engine


def place_heroes(engine: Engine, view: View) -> None:
    out = sum(hero.out << number for number, hero in enumerate(view.heroes))
    engine.place([hero.at for hero in view.heroes], out)


def _deck(
    config: MatchConfig, deal: bytes, given: list[str | int] | None
) -> tuple[list[str], list[str]]:
    """The tiles that everyone knows to be on top, and the rest."""
    if given is None:
        top, rest = (
            [tile for tile in tiles if tile not in config.start_tiles]
            for tiles in (config.scenario.top, config.scenario.deck)
        )
        return top, Chance(deal, DECK_CHANCE).shuffled(rest)
    tiles = [str(tile) for tile in given]
    check_deck(tiles)
    if config.start_tiles[-1] in tiles:
        raise InputError("tile 3 starts the second mall, so it cannot be in the deck")
    return [], tiles


def _hands(
    config: MatchConfig, deal: bytes, given: list[list[str]] | None
) -> Sequence[Sequence[str]]:
    if config.has_pile:
        if given is not None:
            raise InputError("a player with a pile has no action tile; set `pile` instead")
        return [()]
    has_leader = "leader" in config.rules
    tiles = [*ACTION_TILES[config.players - has_leader], *[()] * has_leader]
    if given is None:
        return Chance(deal, HANDS_CHANCE).shuffled(tiles)
    if sorted(map(sorted, given)) != sorted(map(sorted, tiles)):
        expected = ", ".join(f"[{', '.join(tile)}]" for tile in tiles)
        raise InputError(f"these must be the table's action tiles, in any order: {expected}")
    return given


def _pile(config: MatchConfig, deal: bytes, given: list[str] | None) -> Sequence[str]:
    if given is None:
        return Chance(deal, PILE_CHANCE).shuffled(POWERS) if config.has_pile else POWERS
    if not config.has_pile:
        raise InputError('only one player with solo = "pile" has a pile')
    if sorted(given) != sorted(POWERS):
        raise InputError(f"it must hold each of these once: {', '.join(POWERS)}")
    return given


def _heroes(config: MatchConfig, deal: bytes, given: Mapping[str, list[int]]) -> list[Spot]:
    with errors_at("setup heroes"):
        spots = _given_heroes(config, given)
    for mall, tile in enumerate(config.start_tiles):
        corridors = [cell for cell in LOCALS if config.faces[tile].code(cell) == CORRIDOR]
        cells = Chance(deal, HEROES_CHANCE, mall).shuffled(corridors if mall else CENTRE)
        free = [Spot(*cell, mall) for cell in cells if Spot(*cell, mall) not in spots.values()]
        for colour in COLOURS:
            home = len(config.start_tiles) - 1 if colour in _IN_SECOND_MALL else 0
            if colour not in spots and home == mall:
                if not free:
                    raise InputError(coded("magic-maze/no-start-cell", tile=tile, hero=colour))
                spots[colour] = free.pop(0)
    if len(config.start_tiles) > 1 and len({spot.mall for spot in spots.values()}) == 1:
        raise InputError("setup heroes: all four heroes cannot be in one mall")
    return [spots[colour] for colour in COLOURS]


def _given_heroes(config: MatchConfig, given: Mapping[str, list[int]]) -> dict[str, Spot]:
    spots: dict[str, Spot] = {}
    for colour, numbers in given.items():
        spot = Spot(*numbers)
        check_known("hero", colour, COLOURS)
        if spot.mall not in range(len(config.start_tiles)) or spot[:2] not in LOCALS:
            raise InputError(f"{colour} must be on a start tile, not at {spot}")
        if config.faces[config.start_tiles[spot.mall]].code((spot.x, spot.y)) == SHOP:
            raise InputError(f"{colour} cannot be at {spot}, which is a shop")
        if spot in spots.values():
            raise InputError(f"two heroes are at {spot}")
        spots[colour] = spot
    return spots
