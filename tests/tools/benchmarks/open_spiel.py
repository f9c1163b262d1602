"""The peer of the compiled rules: OpenSpiel, from PyPI. It is no dependency of the product."""

import functools
import importlib
import subprocess
import sys

from tests.support.harness import ROOT
from tests.tools.benchmarks.measure import per_cpu_second

VERSION = "2.0.2"
FOLDER = ROOT / "build" / "peers" / f"open_spiel-{VERSION}"


@functools.cache
def load():
    """The module `pyspiel`, which needs none of the packages that the rest of the wheel does."""
    if not FOLDER.exists():
        pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check", "install"]
        wheel_alone = ["--no-deps", "--only-binary", ":all:", f"open_spiel=={VERSION}"]
        subprocess.run([*pip, "--target", FOLDER, *wheel_alone], check=True)
    sys.path.append(str(FOLDER))
    return importlib.import_module("pyspiel")


def in_cpp(name):
    """A side that plays each match in one call of `evaluate_bots`, with uniform random bots.

    All of a match's history counts: each chance outcome, and each player's part of a simultaneous
    move. Reading it takes time, so it is counted afterwards, by playing the same matches again.
    """
    pyspiel = load()
    game = pyspiel.load_game(name)

    def matches(count, seed):
        seats = range(game.num_players())
        bots = [pyspiel.make_uniform_random_bot(seat, seed * len(seats) + seat) for seat in seats]
        for number in range(count):
            state = game.new_initial_state()
            pyspiel.evaluate_bots(state, bots, seed * count + number)
            yield state

    def play(count, seed):
        for _ in matches(count, seed):
            pass

    def recount(count, seed):
        return sum(len(state.history()) for state in matches(count, seed))

    return per_cpu_second(play, recount)


def matches_of(name):
    """For a loop in Python, to which a chance node is a list of actions like any other."""
    game = load().load_game(name)

    def matches(count, seed):
        for _ in range(count):
            state = game.new_initial_state()
            yield state.legal_actions, state.apply_action

    return matches
