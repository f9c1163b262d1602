"""Fuzzes one target in this process: `worker.py TARGET [libFuzzer's arguments]`."""

import sys
from pathlib import Path

import atheris

from tests.tools.fuzz.sanitized import FOLDER

with atheris.instrument_imports(include=["matchlog"], exclude=["matchlog.v1"]):
    from matchlog.core import chance, find_game
    from tests.tools.fuzz.targets import GAMES, TARGETS

    for game in GAMES:
        find_game(game)

assert Path(chance.__file__).is_relative_to(FOLDER), "this is not the sanitized core"
atheris.Setup(sys.argv[1:], TARGETS[sys.argv[1]].run)
atheris.Fuzz()
