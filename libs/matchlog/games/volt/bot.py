"""Volt's house bots."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import TypeAlias

from matchlog.core import Bot, InputError, Sight
from matchlog.core.text import unknown
from matchlog.games.volt.notation import Action, Draft, Program, random_panels
from matchlog.games.volt.view import View

_Sight: TypeAlias = Sight[View, Action]


def _play_at_random(random: Random, sight: _Sight) -> Action:
    """Now and then it drafts, picks its number or crowds a panel, so that tests meet them all."""
    if sight.view.phase == "place":
        return random.choice(sight.legal)
    first, second, third = panels = random_panels(random.randrange)
    if random.random() < 0.05:
        panels = (first + second, (), third)
    if random.random() < 0.15:
        return Draft(panels)
    held = [seat.number for seat in sight.view.seats]
    free = [number for number in range(1, len(held) + 1) if number not in held]
    return Program(panels, random.choice([None, *free]))


LEVELS: dict[str, Callable[[Random, _Sight], Action]] = {
    "random": _play_at_random,
}


def make_bot(level: str, seed: int) -> Bot[View, Action]:
    if level not in LEVELS:
        raise InputError(unknown("bot level", level, LEVELS))
    return partial(LEVELS[level], Random(seed))
