"""Records the matches that are missing here: `python -m tests.compatibility.logs.record`.

Run it after adding a rules version. It never replaces a recording: those stand for the logs that
users already have, which must pass their audit for ever.
"""

import gzip
import json
import shlex
import tempfile
from pathlib import Path

from matchlog.core import find_game
from matchlog.log.audit import audit
from matchlog_services.cli import main as matchlog

HERE = Path(__file__).parent
OUTCOMES = HERE / "outcomes.jsonl"
SUFFIX = ".matchlog.gz"
TRIES = 100

WINS = {f"scenario-{n:02}": f"magic-maze --option scenario={n} --seed {n}" for n in range(1, 18)}
OTHERS = {
    "sand-runs-out": "magic-maze --bot random --players 2 --option scenario=12",
    "solo": "magic-maze --players 1",
    "duel": "volt --option points_to_win=6",
    "brawl": "volt --players 4 --option points_to_win=6",
    "time-outs": "volt --players 4 --bot random --pace 19000 --option max_rounds=20",
    "full-map": "mine-map --players 4",
    "random-team": "mine-map --players 2 --bot random",
    "short-clock": "mine-map --players 3 --pace 800 --option turn_seconds=2 --option refill=one",
}


def outcome_of(history):
    result = history.head.position.result
    return {"entries": len(history), "scores": list(result.scores), **result.sheet}


def simulated(flags, must_win):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "export")
        for number in range(TRIES):
            line = [*shlex.split(flags), "--match", str(number), "--export", str(path)]
            assert matchlog(["simulate", *line]) == 0
            outcome = outcome_of(audit(path.read_bytes()).history)
            if not must_win or outcome["won"]:
                return path.read_bytes(), outcome
    raise SystemExit(f"no win in {TRIES} matches of {flags}")


if __name__ == "__main__":
    for label, flags in (WINS | OTHERS).items():
        game = find_game(flags.split()[0])
        name = f"{game.name}-v{game.rules_version}-{label}"
        if not (path := HERE / f"{name}{SUFFIX}").exists():
            export, outcome = simulated(flags, must_win=label in WINS)
            path.write_bytes(gzip.compress(export, mtime=0))
            with OUTCOMES.open("a") as outcomes:
                print(json.dumps({"name": name, "outcome": outcome}), file=outcomes)
