"""Magic Maze as the platform sees it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from matchlog.core.facts import Effect
from matchlog.core.game import Bot, Game, Table
from matchlog.core.text import check_known
from matchlog.games.magic_maze.bot import BOTS
from matchlog.games.magic_maze.config import match_config
from matchlog.games.magic_maze.dealing import deal_out, rebuild
from matchlog.games.magic_maze.notation import HELP, Action, Chatter, Start, parse
from matchlog.games.magic_maze.options import Options, settle
from matchlog.games.magic_maze.position import MazePosition
from matchlog.games.magic_maze.terms import MAX_PLAYERS
from matchlog.games.magic_maze.view import View
from matchlog.games.magic_maze.words import PHRASEBOOK

if TYPE_CHECKING:
    from rich.console import RenderableType


class MagicMaze(Game[Options, View, Action]):
    name = "magic-maze"
    title = "Magic Maze"
    players = range(1, MAX_PLAYERS + 1)
    default_players = 4
    cooperative = True

    options_type = Options
    file_options = ("scenario", "tiles")
    view_type = View
    phrasebook = PHRASEBOOK
    notation = HELP

    bot_levels = tuple(BOTS)
    bot_pace_ms = 1000

    def settle(self, options: Options, players: int) -> Options:
        return settle(options, players)

    def start(
        self, table: Table[Options], deal: bytes, setup: Mapping[str, Any]
    ) -> tuple[MazePosition, Sequence[Effect]]:
        config = match_config(table.options, table.players)
        engine = deal_out(config, deal, setup)
        return MazePosition(config, engine), engine.report_setup()

    def sample(self, table: Table[Options], view: View, deal: bytes) -> MazePosition:
        config = match_config(table.options, table.players)
        return MazePosition(config, rebuild(config, view, deal))

    def parse(self, text: str) -> Action:
        return parse(text)

    def is_chatter(self, action: Action) -> bool:
        return isinstance(action, Chatter)

    def starts_the_clock(self, action: Action) -> bool:
        return isinstance(action, Start)

    def draw(self, view: View, names: Sequence[str]) -> RenderableType:
        from matchlog.games.magic_maze.drawing import draw  # Services never pay for rich.

        return draw(view, names)

    def bot(self, level: str, seed: int) -> Bot[View, Action]:
        check_known("bot level", level, BOTS)
        return BOTS[level](seed)


GAME = MagicMaze()
