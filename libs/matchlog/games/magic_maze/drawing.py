"""Draws a view for a terminal 80 columns wide. Every colour comes with its hero's symbol."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from matchlog.core.phrases import seat_name
from matchlog.core.text import printable
from matchlog.games.magic_maze.terms import CHARACTERS, GLYPHS, Spot
from matchlog.games.magic_maze.tile_faces import CELLS, GAP, LOCALS, OPENING, SIZE, WALL
from matchlog.games.magic_maze.view import OPEN_DOOR, Hero, ScoreSheet, Tile, View
from matchlog.games.magic_maze.words import clock, counted

_STRIP_CELLS = 24
"""A cell takes three columns, so a wider mall is drawn in strips."""
_INKS = {
    "yellow": "yellow1",
    "purple": "medium_purple1",
    "green": "green3",
    "orange": "dark_orange",
}
_MARKS = {
    "shop": ("░░", "grey42"),
    "corridor": (" ·", "grey50"),
    "entry": (" ·", "grey50"),
    "timer": ("Ti", "bold red1"),
    "ball": ("Ba", "bold cyan1"),
    "camera": ("Ca", "bold gold1"),
}
_SIGNS = {"explore": "?", "vortex": "@", "item": "$", "exit": "X"}
_ESCALATOR = ("//", "bold deep_sky_blue1")
_USED = ("××", "grey50")
_LEVEL = {
    WALL: ("──", ""),
    GAP: ("==", "bold dark_orange"),
    OPENING: ("  ", ""),
    OPEN_DOOR: ("  ", ""),
}
_UPRIGHT = {
    WALL: ("│", ""),
    GAP: (":", "bold dark_orange"),
    OPENING: (" ", ""),
    OPEN_DOOR: (" ", ""),
}
_CORNERS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"
"""By the walls that meet: 1 north, 2 east, 4 south, 8 west."""
_PHASES = {
    "waiting": "waiting for `start`",
    "won": "won",
    "out-of-sand": "lost: the sand ran out",
    "remodel-failed": "lost: no two tiles could go",
    "resigned": "lost: a player resigned",
    "time-called": "lost: time was called",
}
_LEGEND = (
    "? explore  @ vortex  $ item  X exit, each with its hero's symbol  // escalator\n"
    "Ti timer  Ba crystal ball  Ca camera  ×× used  ░░ shop  == and : orange wall"
)

_Piece = tuple[str, str]
"""Some characters and their style."""


def draw(view: View, names: Sequence[str]) -> RenderableType:
    parts: list[RenderableType] = [_status(view)]
    malls = sorted({tile.at.mall for tile in view.tiles})
    for mall in malls:
        if len(malls) > 1:
            parts.append(Text("Second mall: x,y,1" if mall else "First mall: x,y", "bold"))
        parts += _Floor([tile for tile in view.tiles if tile.at.mall == mall], view.heroes).strips()
    if face_up := view.deck.face_up:
        parts.append(Text(f"Next: tile {face_up.id}, to be entered at 1,3", "bold"))
        parts += _Floor([face_up], ()).strips()
    parts += [Text(_LEGEND, "dim"), *_notes(view), _heroes(view), _seats(view, names)]
    if view.sheet:
        parts.append(_score_sheet(view.sheet, names))
    return Group(*parts)


class _Floor:
    """One mall on a grid of half cells: walls at even places, cells where both are odd."""

    def __init__(self, tiles: Sequence[Tile], heroes: Iterable[Hero]) -> None:
        self._pieces: dict[tuple[int, int], _Piece] = {}
        self._walls: set[tuple[int, int]] = set()
        for tile in tiles:
            self._add_cells(tile)
            self._add_walls(tile)
        for hero in heroes:
            if hero.at and hero.at.mall == tiles[0].at.mall:
                self._mark(hero.at, _pawn(hero.colour))
        self._xs = range(min(t.at.x for t in tiles), max(t.at.x for t in tiles) + SIZE)

    def strips(self) -> Iterator[Text]:
        for start in range(0, len(self._xs), _STRIP_CELLS):
            xs = self._xs[start : start + _STRIP_CELLS]
            columns = range(2 * xs[0], 2 * xs[-1] + 3)
            rows = [row for column, row in self._pieces if column in columns]
            text = Text(no_wrap=True, overflow="crop")
            text.append("    " + "".join(f"{x:3}" for x in xs), "dim")
            for row in range(min(rows), max(rows) + 1):
                text.append(f"\n{row // 2:3} " if row % 2 else "\n    ", "dim")
                text.append_tokens(self._piece(column, row) for column in columns)
            yield text

    def _piece(self, column: int, row: int) -> _Piece:
        if column % 2 or row % 2:
            return self._pieces.get((column, row), (" " * (1 + column % 2), ""))
        arms = ((column, row - 1), (column + 1, row), (column, row + 1), (column - 1, row))
        return _CORNERS[sum((arm in self._walls) << bit for bit, arm in enumerate(arms))], ""

    def _mark(self, spot: Spot, piece: _Piece) -> None:
        self._pieces[2 * spot.x + 1, 2 * spot.y + 1] = piece

    def _add_cells(self, tile: Tile) -> None:
        ends = {end for escalator in tile.escalators for end in escalator}
        watched = "Ca" in tile.codes()
        for (x, y), code in zip(LOCALS, tile.codes(), strict=True):
            spot = Spot(tile.at.x + x, tile.at.y + y, tile.at.mall)
            feature, colour = CELLS[code]
            if spot in tile.used:
                self._mark(spot, _USED)
            elif colour:
                self._mark(spot, (_SIGNS[feature] + GLYPHS[colour], _INKS[colour]))
            elif feature in ("corridor", "entry") and spot in ends:
                self._mark(spot, _ESCALATOR)
            else:
                mark, style = _MARKS[feature]
                self._mark(spot, (mark, "gold1" if watched and feature == "corridor" else style))

    def _add_walls(self, tile: Tile) -> None:
        left, top = 2 * tile.at.x, 2 * tile.at.y
        for place, wall in enumerate(tile.level_walls):
            y, x = divmod(place, SIZE)
            self._add_wall((left + 2 * x + 1, top + 2 * y), wall, _LEVEL[wall])
        for place, wall in enumerate(tile.upright_walls):
            y, x = divmod(place, SIZE + 1)
            self._add_wall((left + 2 * x, top + 2 * y + 1), wall, _UPRIGHT[wall])

    def _add_wall(self, place: tuple[int, int], wall: str, piece: _Piece) -> None:
        self._pieces[place] = piece
        if wall in (WALL, GAP):
            self._walls.add(place)


def _pawn(colour: str) -> _Piece:
    return colour[0].upper() + GLYPHS[colour], f"bold black on {_INKS[colour]}"


def _status(view: View) -> Text:
    title = f"Scenario {view.scenario}" if view.scenario else "Own scenario"
    facts = [counted(view.flips, "flip"), f"{counted(view.deck.size, 'tile')} in the deck"]
    if view.phase == "running":
        facts[:0] = [f"sand runs out at {clock(view.sand.deadline_ms or 0)} match time"]
    else:
        facts[:0] = [_PHASES[view.phase]]
    text = Text.assemble((title, "bold"), " · ", " · ".join(facts))
    if view.rules:
        text.append(f"\nRules: {', '.join(view.rules)}", "dim")
    alerts = (
        (view.stolen, "The items are stolen: run for the exits, without vortexes"),
        (view.timers_watched, "Cameras are watching: no hero may enter a timer space"),
        (view.discards_due, f"Remodel: discard {counted(view.discards_due, 'tile')}"),
        (view.ball_begun, "The crystal ball can lay one more tile"),
        (view.talk, "A talk window is open"),
    )
    for applies, alert in alerts:
        if applies and view.phase == "running":
            text.append(f"\n! {alert}", "bold red1")
    return text


def _notes(view: View) -> Iterator[Text]:
    if links := [f"{one}↔{other}" for tile in view.tiles for one, other in tile.escalators]:
        yield Text(f"Escalators: {'  '.join(links)}", "dim")
    if "remodel" in view.rules:
        corners = "  ".join(f"{tile.id}@{tile.at}" for tile in view.tiles)
        yield Text(f"Tiles, by top left cell: {corners}", "dim")


def _heroes(view: View) -> Table:
    grid = Table.grid(padding=(0, 3))
    lines = [
        Text.assemble(
            _pawn(hero.colour),
            f" {hero.colour} {CHARACTERS[hero.colour]} ({hero.symbol}) ",
            ("out" if hero.out else f"at {hero.at}", "bold"),
        )
        for hero in view.heroes
    ]
    grid.add_row(*lines[:2])
    grid.add_row(*lines[2:])
    return grid


def _seats(view: View, names: Sequence[str]) -> Table:
    grid = Table.grid(padding=(0, 2))
    for seat, hand in enumerate(view.hands):
        holds = ", ".join(hand) or ("nothing turned yet" if view.pile else "the leader")
        if view.pile:
            holds += f" ({view.pile.left} in the pile)"
        grid.add_row(
            f"{'>' if seat == view.seat else ' '}{seat}",
            Text(printable(seat_name(seat, names))),
            holds,
            Text("Do something!" if seat == view.pawn else "", "bold red1"),
            style="bold" if seat == view.seat else "",
        )
    return grid


def _score_sheet(sheet: ScoreSheet, names: Sequence[str]) -> Table:
    table = Table(title="Score sheet", show_header=False)
    progress = f"{sheet.heroes_out} out, {'items' if sheet.stolen else 'nothing'} stolen"
    rows = {
        "Scenario": str(sheet.scenario or "own"),
        "Tiles": f"{' '.join(sheet.tiles)} ({sheet.tiles_laid} laid)",
        "Players": ", ".join(printable(seat_name(seat, names)) for seat in range(sheet.players)),
        "Flips": str(sheet.flips),
        "Time": clock(sheet.time_ms),
        "Result": "won" if sheet.won else f"lost: {progress}",
    }
    for name, value in rows.items():
        table.add_row(name, Text(value))
    return table
