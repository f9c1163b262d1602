"""Mine Map, as the platform sees it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from matchlog.core.facts import Effect
from matchlog.core.game import Bot, Game, Table
from matchlog.core.text import check_known
from matchlog.games.mine_map.bot import LEVELS
from matchlog.games.mine_map.engine import Engine
from matchlog.games.mine_map.explanations import explain
from matchlog.games.mine_map.notation import EXAMPLES, MAX_SEATS, Action, parse
from matchlog.games.mine_map.options import Options, read_setup, settle
from matchlog.games.mine_map.position import MinePosition
from matchlog.games.mine_map.view import View
from matchlog.games.mine_map.words import PHRASEBOOK

if TYPE_CHECKING:
    from rich.console import RenderableType


class MineMap(Game[Options, View, Action]):
    name = "mine-map"
    title = "Mine Map"
    players = range(1, MAX_SEATS + 1)
    cooperative = True
    options_type = Options
    view_type = View
    phrasebook = PHRASEBOOK
    notation = EXAMPLES
    bot_levels = tuple(LEVELS)

    def settle(self, options: Options, players: int) -> Options:
        return settle(options)

    def start(
        self, table: Table[Options], deal: bytes, setup: Mapping[str, Any]
    ) -> tuple[MinePosition, Sequence[Effect]]:
        checked = read_setup(setup, table.players, table.options)
        engine, effects = Engine.start(table.players, table.options, deal, checked)
        return MinePosition(engine, table.players), effects

    def sample(self, table: Table[Options], view: View, deal: bytes) -> MinePosition:
        engine = Engine.from_view(table.players, table.options, deal, view)
        return MinePosition(engine, table.players)

    def parse(self, text: str) -> Action:
        return parse(text)

    def explain(self, view: View, action: Action) -> str:
        return explain(view, action)

    def draw(self, view: View, names: Sequence[str]) -> RenderableType:
        from matchlog.games.mine_map.drawing import draw  # Services never pay for loading rich.

        return draw(view, names)

    def bot(self, level: str, seed: int) -> Bot[View, Action]:
        check_known("bot level", level, LEVELS)
        return LEVELS[level](seed)


GAME = MineMap()
