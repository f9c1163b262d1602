"""The commands that work on files, and need no server."""

import socket
import subprocess

import pytest

from matchlog.log.export import Export
from matchlog.log.signing import sha256
from matchlog.v1.log_pb2 import Entry, Trailer
from tests.libs.log.recorded import open_recorder, play_out, short_match
from tests.services.cli.tools import complaint, output, report, reports
from tests.support.harness import MATCHLOG, environment, matchlog

MARKUP = "[bold]Zoë[/] :smile:"
SCRIPT = 'game = "volt"\nplayers = 2\nactions = "0: place 4,4\\n1: resign"\n'


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs a command among some files, with a port of ours where nothing listens as its server."""
    home, recorder = tmp_path_factory.mktemp("files"), short_match([MARKUP, "Bo"])
    export = recorder.export().to_bytes()
    (home / "good.matchlog").write_bytes(export)
    (home / "bad.matchlog").write_bytes(export.replace(b"\n4 ", b"\n4 f"))
    (home / "newer.matchlog").write_bytes(of_a_newer_format(recorder))
    (home / "good.toml").write_text(SCRIPT)
    (home / "bad.toml").write_text(SCRIPT.replace("1:", "2:"))
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        server = f"127.0.0.1:{silent.getsockname()[1]}"
        yield lambda *arguments: matchlog(*arguments, home=home, MATCHLOG_SERVER=server)


def of_a_newer_format(recorder):
    entry = Entry.FromString(recorder.history.records[0].data)
    entry.opened.format_version += 1
    data = entry.SerializeToString()
    trailer = Trailer(match_id=entry.opened.match_id, entry_count=1, last_hash=sha256(data))
    return Export([data], recorder.signer.sign(trailer)).to_bytes()


def test_help_names_every_command(run):
    listed = {line.split()[0] for line in output(run("--help")).splitlines() if line.strip()}
    commands = "up demo new play watch list replay audit fork export import run serve"
    assert listed >= set(commands.split())
    assert run().returncode == 2


def test_run_tells_the_story_with_its_refusals(run):
    story = output(run("run", "good.toml"))
    assert "seat 0 is refused 'place 4,4'" in story
    assert "1. seat 0" in story.lower()


def test_run_reports_each_file_in_order_though_some_cannot_be_played(run):
    done = run("run", "--json", "bad.toml", "good.toml", "missing.toml")
    bad, good, missing = reports(done)
    assert bad["error"].startswith("bad.toml: line 2 of actions: the seat must be")
    assert bad["error"] in complaint(done)
    assert good.keys() >= {"steps", "state", "legal", "result"}
    assert [step["accepted"] for step in good["steps"]] == [False, True]
    assert "missing.toml" in missing["error"]


def test_audit_tells_passed_from_failed_from_cannot_check(run):
    assert output(run("audit", "good.matchlog")).startswith("PASSED good.matchlog")
    assert "cannot check newer.matchlog: log format 2" in complaint(run("audit", "newer.matchlog"))
    done = run("audit", "--json", "good.matchlog", "bad.matchlog", "newer.matchlog")
    good, bad, newer = reports(done)
    assert (good["passed"], good["entries"]) == (True, 12)
    assert (bad["passed"], bad["entry"]) == (False, 4)
    assert "passed" not in newer
    assert done.returncode == 1


@pytest.mark.parametrize("command", ["replay", "export", "import", "fork --at 3"])
def test_nothing_is_done_with_an_export_that_fails_its_audit(run, command):
    done = run(*command.split(), "bad.matchlog")
    assert "entry 4" in complaint(done, status=1)
    assert done.stdout == ""


def test_replay_shows_an_audience_only_what_it_saw_and_names_as_they_are(run):
    public, own = (output(run("replay", "good.matchlog", *flags)) for flags in ([], ["--seat", 0]))
    assert f"{MARKUP} takes seat 0" in public
    for secret in ("place 4,4", "saves a draft"):
        assert (secret in public, secret in own) == (False, True)


def test_replay_gives_one_position_as_json(run):
    position = report(run("replay", "good.matchlog", "--at", 7, "--seat", 0, "--json"))
    assert [(step["index"], step["time_ms"]) for step in position["story"]] == [(7, 41_000)]
    assert (position["view"]["seat"], position["entries"], position["result"]) == (0, 12, None)


def test_an_exported_script_plays_to_the_logged_position(run):
    output(run("export", "good.matchlog", "--script", "--out", "match.toml"))
    played = report(run("run", "--json", "match.toml"))
    logged = report(run("replay", "good.matchlog", "--json"))
    assert (played["state"], played["result"]) == (logged["state"], logged["result"])


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("replay good.matchlog --at 12", "the entries are 0 to 11"),
        ("replay good.matchlog --seat 2", "the seats are 0 to 1"),
        (f"replay good.matchlog --at {10**30}", "is not a number from 0"),
        ("replay missing.matchlog", "neither a file nor a match's id"),
        (f"audit {'a' * 300}", "neither a file nor a match's id"),
        ("export good.matchlog --script --out good.matchlog", "would be lost"),
        ("export good.matchlog --out missing/copy", "cannot write missing/copy"),
        (f"demo --out {'a' * 300}", "name too long"),
        ("demo --game chess", "unknown game 'chess'"),
        ("new volt --option max_round=3", "did you mean max_rounds"),
        ("new volt --option board=good.toml", "board"),
        ("new volt --bot 2", "from 0 to 1"),
        ("play vlot", "did you mean volt"),
        ("watch good.matchlog", "matchlog replay good.matchlog"),
        ("list", "`matchlog up` starts one"),
    ],
    ids=lambda text: text[:40],
)
def test_bad_input_gets_a_message_and_status_2(run, command, cause):
    assert cause in complaint(run(*command.split()))


def test_a_reader_that_hangs_up_causes_no_traceback(tmp_path):
    (tmp_path / "long").write_bytes(play_out(open_recorder()).export().to_bytes())
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [*MATCHLOG, "replay", tmp_path / "long"]
    with subprocess.Popen(command, env=environment(tmp_path), **pipes) as process:
        process.stdout.close()
        assert process.stderr.read() == b""
    assert process.returncode == 141
