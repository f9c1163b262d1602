"""The commands of docs/tutorial.md run in order, and print what the comments under them say."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from matchlog.games.volt import GAME
from tests.support.harness import ROOT, Platform, environment, eventually

PAGE = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
BLOCKS = "".join(re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL))
STEPS = re.findall(r"^([^#\n].*)\n((?:# .*\n)*)", BLOCKS, re.MULTILINE)
PRINTED_VALUES = {
    "KEY": r"public signing key +(\w+)",
    "ID": r"has the id (\w+)",
    "CARD_TOKEN": r"/me#(\w+)",
}


class Reader:
    """Follows the page at a terminal, and keeps the values that it says to copy."""

    def __init__(self, platform):
        self.values = {"RECEIPTS": "first-match.receipts.json"}
        self._platform = platform

    def run(self, command):
        if command == "make up":
            printed = self._platform.output.read_text()
        elif command == ". .venv/bin/activate":
            printed = ""
        else:
            home = self._platform.home
            path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
            printed = subprocess.run(
                ["sh", "-c", self._fill_in(command)],
                env=environment(home, PATH=path),
                cwd=home,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            ).stdout
        for name, pattern in PRINTED_VALUES.items():
            if found := re.search(pattern, printed):
                self.values[name] = found[1]
        return printed

    def pattern_of(self, comment):
        parts = self._fill_in(comment.removeprefix("# ")).split("…")
        return ".+".join(map(re.escape, parts))

    async def play_the_round(self):
        """Does with Ada's card what the page has the reader do in a browser."""
        tournament_id = self.values["ID"]
        async with self._platform.client(token=self.values["CARD_TOKEN"]) as ada:

            async def her_table():
                return (await ada.tournaments.attendance(tournament_id)).table.match_id

            async def round_is_over():
                report = json.loads((await ada.tournaments.get(tournament_id)).report_json)
                return report["next_step"] != "wait"

            seat = await ada.join(await eventually(her_table, "Ada's table"), game=GAME)
            await seat.play(GAME.bot("random", seed=1))
            if not (receipts := self._platform.home / self.values["RECEIPTS"]).exists():
                receipts.write_text(seat.evidence())
            await eventually(round_is_over, "both tables to finish")

    def _fill_in(self, text):
        return re.sub(r"\b[A-Z]+\b", lambda word: self.values.get(word[0], word[0]), text)


async def test_the_tutorial_leads_to_an_audited_tournament(tmp_path):
    with Platform(tmp_path) as platform:
        reader = Reader(platform)
        for command, comments in STEPS:
            printed = reader.run(command)
            for comment in comments.splitlines():
                assert re.search(reader.pattern_of(comment), printed), f"{command}\n{printed}"
            if command.startswith("matchlog tournament start"):
                await reader.play_the_round()
            elif command.startswith("matchlog tournament export"):
                platform.stop()
    assert (tmp_path / "first-cup.matchlog").exists()
