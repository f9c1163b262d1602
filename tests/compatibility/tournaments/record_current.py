"""Records the model test's evenings under today's version, with what today's code makes of them.

Run it once for each new version: `python -m tests.compatibility.tournaments.record_current`.
"""

import base64
import json
import lzma
from pathlib import Path

from matchlog.tournament.machine import FORMAT_VERSION
from matchlog.tournament.reports.encoding import to_data
from tests.libs.tournament.test_model import FORMATS, STEPS, Evening


def record(settings):
    evening, stops = Evening(0, settings), []
    for _ in range(3):
        for _ in range(STEPS // 3):
            evening.step()
        shown = to_data(evening.report)
        facts = {name: shown[name] for name in ("standings", "bracket", "rounds", "next_step")}
        stops.append({"length": evening.state.length, "facts": facts})
    return {"log": [base64.b64encode(data).decode() for data in evening.log], "stops": stops}


if __name__ == "__main__":
    recorded = {f"{FORMAT_VERSION}-{name}": record(settings) for name, settings in FORMATS.items()}
    with Path(__file__).with_name(f"version-{FORMAT_VERSION}.json.xz").open("xb") as file:
        file.write(lzma.compress(json.dumps(recorded).encode()))
