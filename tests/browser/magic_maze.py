"""What the browser tests of Magic Maze share."""

import msgspec

from matchlog.games.magic_maze.notation import HeroAction
from matchlog.games.magic_maze.terms import COLOURS
from tests.support.harness import ROOT

GAME_TESTS = ROOT / "tests/libs/games/magic_maze"


def seen_from(view, action):
    """An action as a page must send it: a hero's names the cell that it starts from."""
    if not isinstance(action, HeroAction):
        return action
    return msgspec.structs.replace(action, origin=view.heroes[COLOURS.index(action.hero)].at)


def button_for(page, action):
    return page.locator(f'.magic-maze [data-action="{action}"]')


def piece(page, colour):
    return page.locator(f'.magic-maze-piece[data-hero="{colour}"]')


async def click_out(page, action):
    if isinstance(action, HeroAction):
        await page.locator(f'.magic-maze-heroes [data-hero="{action.hero}"]').click()
    await button_for(page, action).click()
