"""The fuzzing itself is outside CI. This keeps its targets working, and its findings mended."""

from pathlib import Path

import pytest

from tests.tools.fuzz.targets import TARGETS

FINDINGS = sorted(Path(__file__).with_name("findings").glob("*/*"))


@pytest.mark.parametrize("path", FINDINGS, ids=lambda path: path.name)
def test_what_once_crashed_is_turned_away(path):
    assert not TARGETS[path.parent.name].run(path.read_bytes())


@pytest.mark.parametrize("name", TARGETS)
def test_most_seeds_get_as_far_as_the_rules(name):
    reached = [bool(TARGETS[name].run(seed)) for seed in TARGETS[name].seeds()]
    assert reached.count(True) > reached.count(False)


@pytest.mark.parametrize("name", TARGETS)
@pytest.mark.parametrize("data", [b"", b"\n\n", b"\xff" * 99])
def test_nonsense_is_turned_away(name, data):
    assert not TARGETS[name].run(data)
