"""Volt: robot combat with simultaneous, secret programming. docs/games/volt.md has the rules."""

from matchlog.games.volt.game import GAME
from matchlog.games.volt.notation import Action, Die, Draft, Place, Program
from matchlog.games.volt.options import Options
from matchlog.games.volt.view import SeatView, View

__all__ = ["GAME", "Action", "Die", "Draft", "Options", "Place", "Program", "SeatView", "View"]
