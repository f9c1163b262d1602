import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support.harness import matchlog

PLUG_IN = str(Path(__file__).parent / "two_versions")
RECORD = """
from pathlib import Path
from matchlog.core import find_game, open_table
from matchlog.log.recorder import Recorder

for name, version, steps in [("old", 1, "123"), ("same", 1, "222"), ("new", 2, "123")]:
    recorder = Recorder(open_table(find_game("tally"), rules_version=version), bytes(32))
    for step in steps:
        recorder.act(0, step, 0)
    Path(name).write_bytes(recorder.export().to_bytes())
"""


def test_old_logs_keep_their_version_and_another_one_names_what_it_would_change(tmp_path):
    environment = {**os.environ, "PYTHONPATH": PLUG_IN}
    subprocess.run([sys.executable, "-c", RECORD], cwd=tmp_path, env=environment, check=True)

    def audit(*arguments, **settings):
        done = matchlog("audit", "--json", *arguments, home=tmp_path, **settings)
        return done.returncode, [json.loads(line) for line in done.stdout.splitlines()]

    status, reports = audit("old", "same", "new", PYTHONPATH=PLUG_IN)
    assert (status, [report["rules"][-1] for report in reports]) == (0, ["1", "1", "2"])

    status, reports = audit("old", "same", "new", "--rules", 2, PYTHONPATH=PLUG_IN)
    assert status == 1
    changed = {"entry": 5, "reason": "its effects would differ"}
    assert [report["changes"] for report in reports] == [changed, None, None]

    status, [unknown] = audit("old", "--rules", 3, PYTHONPATH=PLUG_IN)
    assert (status, "no rules version 3" in unknown["error"]) == (2, True)
    status, [missing] = audit("old")
    assert (status, "unknown game 'tally'" in missing["error"]) == (2, True)
