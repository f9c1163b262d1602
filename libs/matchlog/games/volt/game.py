"""Volt, as the platform finds it."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import msgspec

from matchlog.core import Bot, Effect, Game, Table
from matchlog.games.volt import dealing
from matchlog.games.volt.bot import LEVELS, make_bot
from matchlog.games.volt.notation import EMPTY_PANELS, EXAMPLES, Action, Draft, Program, parse
from matchlog.games.volt.options import Options, board_of, read_setup
from matchlog.games.volt.position import VoltPosition
from matchlog.games.volt.view import View
from matchlog.games.volt.words import PHRASEBOOK

if TYPE_CHECKING:
    from rich.console import RenderableType


class Volt(Game[Options, View, Action]):
    name = "volt"
    title = "Volt"
    players = range(2, 5)
    options_type = Options
    file_options = ("board",)
    view_type = View
    phrasebook = PHRASEBOOK
    notation = EXAMPLES
    bot_levels = tuple(LEVELS)

    def settle(self, options: Options, players: int) -> Options:
        return msgspec.structs.replace(options, board=str(board_of(options)))

    def start(
        self, table: Table[Options], deal: bytes, setup: Mapping[str, Any]
    ) -> tuple[VoltPosition, Sequence[Effect]]:
        checked = read_setup(setup, table.options, table.players)
        engine = dealing.set_up(table.options, checked, deal)
        return VoltPosition(engine), engine.begin()

    def sample(self, table: Table[Options], view: View, deal: bytes) -> VoltPosition:
        return VoltPosition(dealing.sample(table.options, view, deal))

    def parse(self, text: str) -> Action:
        return parse(text)

    def is_chatter(self, action: Action) -> bool:
        return isinstance(action, Draft)

    def reveals(self, effect: Effect) -> bool:
        return effect.code == "revealed"

    def explain(self, view: View, action: Action) -> str:
        if action == Program(EMPTY_PANELS):
            return "stand still. To act, set dice as in `program move N 3, fire NE 2, move E 1`"
        return ""

    def draw(self, view: View, names: Sequence[str]) -> "RenderableType":
        # Imported here so that the services, which never draw, do not load rich.
        from matchlog.games.volt.drawing import draw

        return draw(view, names)

    def bot(self, level: str, seed: int) -> Bot[View, Action]:
        return make_bot(level, seed)


GAME = Volt()
