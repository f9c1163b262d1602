"""The wheel, built from the tracked files alone, and used away from the checkout."""

import os
import subprocess
import sys
import zipfile

import pytest

from tests.support.harness import ROOT, matchlog


def run(*command, **keywords):
    done = subprocess.run(command, capture_output=True, text=True, **keywords)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.timeout(900)
def test_the_wheel_holds_all_that_the_demo_and_the_pages_need(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    tracked = run("git", "ls-files", cwd=ROOT).splitlines()
    for name in tracked:
        if (ROOT / name).exists() and not name.startswith(("tests/", "docs/")):
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            (source / name).write_bytes((ROOT / name).read_bytes())
    pip = [sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", "--no-index"]
    run(*pip, "--wheel-dir", tmp_path, source, env={**os.environ, "MATCHLOG_OPTIMIZE": "-O0"})
    with zipfile.ZipFile(next(tmp_path.glob("matchlog-*.whl"))) as wheel:
        wheel.extractall(site)

    shipped = [name for name in tracked if name.startswith(("libs/", "services/"))]
    wanted = [name.partition("/")[2] for name in shipped if not name.endswith((".pyx", ".pxi"))]
    assert [name for name in wanted if not (site / name).exists()] == []

    where = "import matchlog.games.volt.engine as engine; print(engine.__file__)"
    environment = {**os.environ, "PYTHONPATH": str(site)}
    assert run(sys.executable, "-c", where, cwd=tmp_path, env=environment).startswith(str(site))
    demo = matchlog("demo", home=tmp_path, PYTHONPATH=str(site))
    assert (demo.returncode, demo.stdout.count("PASSED")) == (0, 2), demo.stderr
