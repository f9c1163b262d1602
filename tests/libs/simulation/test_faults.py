"""What the author of a broken bot is told."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

from matchlog.log.audit import audit
from tests.support.harness import MATCHLOG, PATIENCE_SECONDS, environment

# A background job inherits an ignored SIGINT. `preexec_fn` would fork beside gRPC's threads.
HEEDING_CTRL_C = [
    sys.executable,
    "-c",
    "import os, signal, sys; signal.signal(signal.SIGINT, signal.SIG_DFL);"
    " os.execv(sys.argv[1], sys.argv[1:])",
]


@pytest.mark.parametrize(
    ("bot", "words"),
    [
        ("raises", ["in match 0", "in seat 0 raised KeyError", 'return {}["<plan>"]', "--match 0"]),
        ("exits", ["raised SystemExit", "in exits"]),
        ("crashes", ["a worker died"]),
        ("hangs --patience 1", ["gave no answer in 1 s", "in hangs"]),
        ("waits", ["still waits for the bot faulty_bots:waits in seat 0"]),
        ("overspends", ["after 1 action,", "was refused 'buy "]),
        ("babbles", [r"chose '\x1b[2Jwin', which is no action"]),
        ("Unbuildable", ["raised RuntimeError: no weights"]),
    ],
)
def test_a_fault_stops_the_run_with_a_report(simulate, bot, words):
    done = simulate(f"mine-map --games 500 --json --bot faulty_bots:{bot} --bot greedy", status=1)
    assert done.stdout == ""
    assert [part for part in words if part not in done.stderr] == []
    assert "simulation" not in done.stderr.replace(str(Path(__file__).parent), "")


def test_a_bot_that_cannot_be_found_is_bad_input(simulate):
    assert "cannot load the bot" in simulate("volt --bot faulty_bots:absent", status=2).stderr


def test_a_match_with_a_fault_is_saved_as_far_as_it_went(simulate, tmp_path):
    simulate("mine-map --bot faulty_bots:overspends --match 0 --export one.matchlog", status=1)
    last = audit((tmp_path / "one.matchlog").read_bytes()).history.records[-1].entry
    assert last.action.text.startswith("buy ")
    assert last.HasField("refusal")


def test_a_bot_that_waits_under_a_clock_only_runs_out_of_time(simulate):
    done = simulate(
        "mine-map --games 2 --bot faulty_bots:waits --bot greedy --option turn_seconds=1"
    )
    assert "time outs" in done.stdout


@pytest.mark.parametrize(
    ("sent", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -signal.SIGKILL)]
)
def test_no_worker_outlives_the_command(tmp_path, sent, status):
    arguments = ["simulate", "volt", "--bot", "faulty_bots:hangs", "--patience", "200"]
    with subprocess.Popen(
        [*HEEDING_CTRL_C, *MATCHLOG, *arguments],
        env=environment(tmp_path, PYTHONPATH=str(Path(__file__).parent)),
        stderr=subprocess.PIPE,
        text=True,
    ) as command:
        assert command.stderr.readline().startswith("thinking")
        command.send_signal(sent)
        command.communicate(timeout=PATIENCE_SECONDS)  # Each worker holds the pipe open.
    assert command.returncode == status
