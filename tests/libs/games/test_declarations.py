"""What a log stores is declared beside the rules, and does not depend on the games' words."""

import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import matchlog
from matchlog.core import Effect, Refusal

PACKAGES = ("volt", "magic_maze", "mine_map")
LOGS = Path(__file__).parents[2] / "compatibility" / "logs"

REWORDING = """
from matchlog.core import Phrase

for phrases in (PHRASEBOOK.effects, PHRASEBOOK.refusals):
    phrases.update(dict.fromkeys(phrases, Phrase(("seat",), "other words", private=True)))
PHRASEBOOK.labels.clear()
"""
AUDIT = """
import gzip, sys
from matchlog.log.audit import audit

for path in sys.argv[1:]:
    game = audit(gzip.open(path).read()).history.head.table.game
    print(*{phrase.words for phrase in game.phrasebook.effects.values()})
"""


@pytest.mark.parametrize("package", PACKAGES)
def test_every_declared_code_has_a_phrase_that_uses_only_its_declared_values(package):
    declared = import_module(f"matchlog.games.{package}.declarations").DECLARATIONS
    book = import_module(f"matchlog.games.{package}").GAME.phrasebook
    assert book.effects.keys() == declared.effects.keys()
    assert book.refusals.keys() == declared.refusals.keys()
    for code, fields in declared.effects.items():
        text = "hello" if code == "said" else ""
        assert book.words(Effect(code, (1,) * len(fields.split()), text))
    for code, fields in declared.refusals.items():
        assert book.words(Refusal(code, (1,) * len(fields.split())))
    assert all(declared.effects[code].split()[0] == "seat" for code in declared.private)


def test_recorded_logs_pass_their_audit_after_every_phrase_is_rewritten(tmp_path):
    copy = shutil.copytree(Path(matchlog.__file__).parent, tmp_path / "matchlog")
    for package in PACKAGES:
        with (copy / "games" / package / "words.py").open("a") as words:
            words.write(REWORDING)
    names = ("volt-v1-brawl", "magic-maze-v1-scenario-01", "mine-map-v1-short-clock")
    audited = subprocess.run(
        [sys.executable, "-c", AUDIT, *(LOGS / f"{name}.matchlog.gz" for name in names)],
        env={**os.environ, "PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert audited.stdout.splitlines() == ["other words"] * len(names), audited.stderr
