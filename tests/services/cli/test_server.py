"""The commands that talk to a server, run as the user who started it."""

import os

import pytest

from tests.libs.log.recorded import short_match
from tests.services.cli.tools import complaint, output, report, reports
from tests.support.harness import matchlog

NO_CLOCKS = ["--option", "place_seconds=0", "--option", "program_seconds=0"]
QUICK_BOTS = ["--bot", "all", "--pace", 0]


def test_a_match_of_bots_is_watched_listed_exported_audited_and_forked(platform, tmp_path):
    opened = report(platform.run("new", "VOLT", "--option", "max_rounds=2", *QUICK_BOTS, "--json"))
    match_id, file = opened["match_id"], tmp_path / "match.matchlog"
    assert (opened["game"], opened["sealed"]) == ("volt", True)

    updates = reports(platform.run("watch", match_id, "--json"))
    assert [update["number"] for update in updates] == list(range(1, len(updates) + 1))
    assert updates[-1]["result"] == report(platform.run("replay", match_id, "--json"))["result"]
    assert "Bot 0 takes seat 0" in output(platform.run("watch", match_id))

    listed = report(platform.run("list", "--stage", "over", "--limit", 1, "--json"))
    assert (listed["match_id"], listed["sealed"]) == (match_id, False)

    output(platform.run("export", match_id, "--out", file))
    assert output(platform.run("export", match_id)) == file.read_text()
    audits = reports(platform.run("audit", match_id, file, "--json"))
    assert [one["public_key"] for one in audits] == [platform.signer.public_key.hex()] * 2

    fork = report(platform.run("fork", match_id, "--at", 3, "--json"))
    assert (fork["parent"], fork["stage"]) == ({"match_id": match_id, "at": 3}, "waiting")


def test_a_file_is_imported_found_by_name_and_forked(platform, tmp_path):
    file = tmp_path / "match.matchlog"
    file.write_bytes(short_match(["[red]Émile_%", "Bo"]).export().to_bytes())
    assert "--seat 1" in output(platform.run("fork", file, "--at", 5))
    imported = report(platform.run("import", file, "--json"))
    assert (imported["imported"], imported["places"]) == (True, [1, 2])
    table = output(platform.run("list", "--player", "ÉMILE_%"))
    assert imported["match_id"] in table
    assert "[red]Émile_%" in table
    assert output(platform.run("list", "--player", "%'_", "--json")) == ""


def test_a_sealed_match_opens_to_its_arbiter_alone(platform):
    opened = report(platform.run("new", "volt", "--arbiter", "Ada", "--json"))
    match_id, [arbiter] = opened["match_id"], opened["arbiters"]
    assert "sealed" in complaint(platform.run("export", match_id))
    assert "PASSED" in output(platform.run("audit", match_id, MATCHLOG_TOKEN=arbiter["token"]))
    assert "the arbiter Ada is shown the secrets" in output(platform.run("replay", match_id))


def test_play_by_pipe_survives_slips_and_returns_to_its_seat(platform):
    opened = platform.run("new", "volt", *NO_CLOCKS, "--bot", "1=random", "--pace", 0, "--json")
    match_id = report(opened)["match_id"]
    typed = "\ufeffHELP\r\nfly\r\n0000019\r\nplace 4,4\r\n1\r\ndraft fire W 3, -, -\r\nquit\r\n"
    screen = output(platform.run("play", match_id, "--name", "Pia", stdin=typed))
    for words in ("You have seat 0", "'fly'", "is refused 'place 4,4'", "return to your seat"):
        assert words in screen
    assert "Pia saves a draft" in output(platform.run("replay", match_id, "--seat", 0))
    assert "no seat is free" in complaint(platform.run("play", match_id, "--name", "Quin"))
    screen = output(platform.run("play", match_id, "--name", "Pia", stdin="resign\n"))
    assert "2. Pia" in screen


@pytest.mark.parametrize("game", ["magic-maze", "mine-map"])
def test_play_with_a_games_name_opens_a_match_with_bots(platform, game):
    screen = output(platform.run("play", game, stdin="look\nresign\n"))
    assert "You can type one of these" in screen
    assert f"matchlog replay {game}-" in screen


def test_a_users_own_bot_plays_from_another_home(platform, tmp_path):
    (tmp_path / "mine.py").write_text("def first(sight):\n    return sight.legal[0]\n")
    flags = ["--bot", "mine:first", "--option", "max_rounds=1", "--name", "Mine"]
    server = f"http://localhost:{platform.port}/"
    assert ". Mine, " in output(matchlog("play", "volt", *flags, "--server", server, home=tmp_path))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["watch", "volt-aaaaaaaaaaaa"], "there is no match volt-aaaaaaaaaaaa"),
        (["list", "--token", "made-up"], "not one of this server's"),
        (["new", "volt", "--bot", "0=genius"], "unknown bot level 'genius'"),
        (["list", "--player", os.fsdecode(b"\xff")], "matchlog:"),
    ],
)
def test_what_the_server_refuses_gets_a_message_and_status_2(platform, arguments, cause):
    assert cause in complaint(platform.run(*arguments))
