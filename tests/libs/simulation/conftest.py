import shlex
from pathlib import Path

import pytest

from tests.support.harness import matchlog


@pytest.fixture
def simulate(tmp_path):
    """Runs the command in `tmp_path`, where it can import faulty_bots."""

    def run(line, status=0, **settings):
        words = ["simulate", "--jobs", "1", *shlex.split(line)]
        done = matchlog(*words, home=tmp_path, PYTHONPATH=str(Path(__file__).parent), **settings)
        assert done.returncode == status, done.stderr
        return done

    return run
