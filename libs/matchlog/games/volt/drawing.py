"""The arena and the seats, for a terminal. It is turned so that the viewer's side is nearest."""

from collections.abc import Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from matchlog.core.phrases import seat_name
from matchlog.core.text import printable
from matchlog.games.volt.board import PIT, START, VICTORY, WORKSHOP, Space
from matchlog.games.volt.notation import write_panels
from matchlog.games.volt.options import FATAL_DAMAGE
from matchlog.games.volt.view import SeatView, View
from matchlog.games.volt.words import count

_COLOURS = ("bright_cyan", "bright_magenta", "bright_green", "bright_red")
_LETTERS = "ABCD"
_TOKEN_STYLE = "bold yellow"
_CELL_WIDTH = 4
_NAME_WIDTH = 14
_LEGEND_FITS_BESIDE = 11
"""The widest arena, in spaces, that leaves room for the legend in 80 columns."""

_GROUND = {PIT: ("▓▓▓", "red"), START: (" ○ ", ""), WORKSHOP: (" w ", "dim")}
_COMPASS = {
    "south": ("N", "E", "S", "W"),
    "west": ("E", "S", "W", "N"),
    "north": ("S", "W", "N", "E"),
    "east": ("W", "N", "E", "S"),
}
"""For the side that is nearest, which way is up, right, down and left."""


def draw(view: View, names: Sequence[str]) -> RenderableType:
    names = [printable(seat_name(seat, names)) for seat in range(len(view.seats))]
    side = "south" if view.seat is None else view.seats[view.seat].side
    spaces = _turned(view, side)
    parts = (_arena(view, spaces, side), _legend(side))
    field = Table.grid(padding=(0, 2))
    if len(spaces[0]) <= _LEGEND_FITS_BESIDE:
        field.add_row(*parts)
    else:
        for part in parts:
            field.add_row(part)
    return Group(_headline(view, names), field, _seats(view, names), *_own_program(view))


def _headline(view: View, names: Sequence[str]) -> Text:
    if view.places is not None:
        best = [name for name, place in zip(names, view.places, strict=True) if place == 1]
        status = f"{best[0]} wins" if len(best) == 1 else f"{' and '.join(best)} share first place"
    elif view.placing_seat is not None:
        status = f"{names[view.placing_seat]} to place"
    else:
        status = "programming"
    return Text.assemble(
        (f"Round {view.round} of {view.max_rounds}: {status}", "bold"),
        f" · {count(view.points_to_win, 'point')} to win · {view.supply_size} in the supply",
    )


def _turned(view: View, side: str) -> list[list[Space]]:
    """The arena's spaces, in the rows in which they are seen from a side."""
    spaces = [[(x, y) for x in range(len(row))] for y, row in enumerate(view.board)]
    for _ in range(list(_COMPASS).index(side)):
        spaces = [list(column) for column in zip(*spaces, strict=True)][::-1]
    return spaces


def _arena(view: View, spaces: list[list[Space]], side: str) -> Text:
    across, down = (0, 1) if side in ("south", "north") else (1, 0)
    wall = "━" * (_CELL_WIDTH * len(spaces[0]) + 1)
    columns = " ".join(f"{space[across]:^3}" for space in spaces[0])
    lines = [Text(f"   {'xy'[across]} {columns}", "dim"), Text(f" {'xy'[down]} ┏{wall}┓", "dim")]
    for row in spaces:
        cells = Text(" ").join(_cell(view, space) for space in row)
        lines.append(Text.assemble((f"{row[0][down]:>2} ┃ ", "dim"), cells, (" ┃", "dim")))
    lines.append(Text(f"   ┗{wall}┛", "dim"))
    return Text("\n", no_wrap=True).join(lines)


def _cell(view: View, space: Space) -> Text:
    x, y = space
    mark = view.board[y][x]
    tokens = view.tokens.count(int(mark)) if mark in VICTORY else 0
    for seat, shown in enumerate(view.seats):
        if shown.at == space:
            return _robot(seat, on_tokens=tokens > 0)
    if tokens:
        return Text(f"{tokens if tokens > 1 else ' '}★{mark}", _TOKEN_STYLE)
    if mark in VICTORY:
        return Text(f" {mark} ", "yellow")
    return Text(*_GROUND.get(mark, (" · ", "dim")))


def _robot(seat: int, *, on_tokens: bool = False) -> Text:
    left, right = ("★", "★") if on_tokens else ("[", "]")
    return Text(f"{left}{_LETTERS[seat]}{right}", f"bold reverse {_COLOURS[seat]}")


def _legend(side: str) -> Text:
    up, right, down, left = _COMPASS[side]
    keys = [
        (_robot(0), "robot"),
        (_robot(0, on_tokens=True), "robot on a token"),
        (Text("2★5", _TOKEN_STYLE), "2 tokens on space 5"),
        (Text(" 5 ", "yellow"), "victory space"),
        (Text(*_GROUND[START]), "start space"),
        (Text(*_GROUND[PIT]), "pit"),
        (Text(*_GROUND[WORKSHOP]), "workshop (floor)"),
    ]
    compass = Text(f"\n    {up}\n  {left} ┼ {right}\n    {down}\n", "bold")
    return Text("\n").join([compass, *(Text.assemble(key, " ", words) for key, words in keys)])


def _seats(view: View, names: Sequence[str]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("Robot", no_wrap=True, max_width=_NAME_WIDTH)
    for heading in ("Side", "Pts", "Dmg", "No", "Now"):
        table.add_column(heading, no_wrap=True)
    table.add_column("Last program")
    for seat, shown in enumerate(view.seats):
        table.add_row(
            Text.assemble(_robot(seat), " ", names[seat]),
            shown.side,
            str(shown.points),
            "■" * shown.damage + "□" * (FATAL_DAMAGE - shown.damage),
            str(shown.number or "-"),
            _status(view, seat, shown),
            write_panels(shown.last_program) if any(shown.last_program) else "",
        )
    return table


def _status(view: View, seat: int, shown: SeatView) -> str:
    if shown.resigned:
        return "resigned"
    if view.places is not None:
        return ("1st", "2nd", "3rd", "4th")[view.places[seat] - 1]
    if view.phase == "program":
        return "locked" if shown.locked else "thinking"
    return "placing" if seat == view.placing_seat else "waiting"


def _own_program(view: View) -> list[Text]:
    if view.seat is None or view.program is None or view.phase != "program":
        return []
    locked = view.seats[view.seat].locked
    if not locked and not any(view.program):
        return []
    label = "Your program: " if locked else "Your draft: "
    return [Text.assemble((label, "bold"), write_panels(view.program))]
