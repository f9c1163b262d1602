"""The bot of docs/bots.md, unchanged, in each place where a bot can play."""

import json
import re
import shutil

import pytest

from matchlog.log.audit import audit
from tests.support.harness import matchlog
from tests.system.plugins.examples import EXAMPLES, python


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(EXAMPLES / "bots", tmp_path / "bots")


async def programs_of_seat_0(platform, match_id):
    """From the audited log of a match that is over."""
    async with platform.client() as client:
        history = audit(await client.export(match_id)).history
    assert history.head.position.result
    entries = [record.entry for record in history.records if not record.entry.HasField("refusal")]
    actions = [entry.action for entry in entries if entry.HasField("action")]
    return [one.text for one in actions if one.seat == 0 and one.text.startswith("program move")]


def test_it_beats_the_random_bot_in_a_simulation(folder):
    line = "simulate volt --games 20 --jobs 1 --bot scout:Scout --bot random --json"
    (group,) = json.loads(matchlog(*line.split(), home=folder).stdout)["groups"]
    assert group["figures"]["bots"]["scout:Scout"]["win_rate"]["low"] > 0.5


async def test_it_plays_on_a_server_from_the_command_line(platform, folder):
    made = platform.run("new", "volt", "--bot", "1=random", "--pace", "0", "--json")
    match_id = json.loads(made.stdout)["match_id"]
    done = platform.run("play", match_id, "--bot", "scout:Scout", cwd=folder)
    assert done.returncode == 0, done.stderr
    assert await programs_of_seat_0(platform, match_id)


async def test_it_plays_on_a_server_through_the_client(platform, folder):
    printed = python("play_online.py", platform.address, cwd=folder)
    match_id = re.match(r"(\S+): place [12], scores", printed)[1]
    assert await programs_of_seat_0(platform, match_id)
