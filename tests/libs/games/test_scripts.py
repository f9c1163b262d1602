"""Runs every game's match scripts, and checks what their comments expect.

A comment `# expect PATH = JSON` checks the output of `matchlog run --json`, where PATH is dotted:
`state.seats.0.at = [3, 5]`. Among the actions, a comment `# refused: WORDS` says that the next line
is refused with those words in the reason. Every other line must be accepted.
"""

import json
import re
import tomllib
from pathlib import Path

import pytest

from matchlog.script import read_script, run_script

SCRIPTS = sorted(Path(__file__).parent.glob("*/scripts/*.toml"))


def expected_refusals(text):
    """For each step, the words of its refusal, or None."""
    words = None
    for line in map(str.strip, tomllib.loads(text).get("actions", "").splitlines()):
        if line.startswith("# refused:"):
            words = line.removeprefix("# refused:").strip()
        elif line and not line.startswith("#"):
            yield words
            words = None


def follow(report, path):
    for key in path.split("."):
        report = report[int(key)] if isinstance(report, list) else report[key]
    return report


@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: f"{path.parts[-3]}/{path.stem}")
def test_script_gives_what_it_expects(path):
    text = path.read_text(encoding="utf-8")
    report = json.loads(json.dumps(run_script(read_script(path)).report()))
    refusals = list(expected_refusals(text))
    expectations = re.findall(r"^# expect (\S+) = (.*)$", text, re.MULTILINE)
    assert expectations or any(refusals), "a script must expect something"

    for number, (words, step) in enumerate(zip(refusals, report["steps"], strict=True), 1):
        assert step["accepted"] == (words is None), f"step {number}: {step}"
        assert words is None or words in step["reason"], f"step {number}: {step}"
    for place, value in expectations:
        assert follow(report, place) == json.loads(value), place
