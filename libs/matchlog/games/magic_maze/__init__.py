"""Magic Maze: four heroes rob a mall in real time. docs/games/magic-maze.md gives the rules."""

from matchlog.games.magic_maze.game import GAME
from matchlog.games.magic_maze.notation import (
    Action,
    Discard,
    Escalator,
    Explore,
    ExploreAt,
    Gesture,
    Move,
    Next,
    Nudge,
    Point,
    Say,
    Stare,
    Start,
    Steal,
    Vortex,
)
from matchlog.games.magic_maze.options import Options
from matchlog.games.magic_maze.scenarios import Scenario
from matchlog.games.magic_maze.terms import Spot
from matchlog.games.magic_maze.view import Deck, Hero, Pile, Sand, ScoreSheet, Tile, View

__all__ = [
    "GAME",
    "Action",
    "Deck",
    "Discard",
    "Escalator",
    "Explore",
    "ExploreAt",
    "Gesture",
    "Hero",
    "Move",
    "Next",
    "Nudge",
    "Options",
    "Pile",
    "Point",
    "Sand",
    "Say",
    "Scenario",
    "ScoreSheet",
    "Spot",
    "Stare",
    "Start",
    "Steal",
    "Tile",
    "View",
    "Vortex",
]
