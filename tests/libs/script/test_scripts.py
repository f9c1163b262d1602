"""The script format itself. Each game's own scripts are under tests/libs/games."""

import pytest

from matchlog.core import InputError
from matchlog.script import parse_script, read_script, run_script

HEAD = 'game = "volt"\nplayers = 2\n'
BOARD = """\
. S S S S S .
S 1 . W . 2 S
S . 3 O 4 . S
S 5 . . . 6 S
S . . . . . S
. S S S S S .
"""
SCRIPT = '''\
game = "volt"
players = 2
seed = 7
actions = """
# Both robots enter.
0: place 5,5

@1500 1: place 3,0
1: program move S 1, -, -
@2200 0: program move N 2, -, -
"""

[options]
board = "board.txt"
program_seconds = 30

[setup]
seats = [{ number = 1 }, { number = 2 }]
'''


def with_actions(*lines):
    setup = "[setup]\nseats = [{ number = 1 }, { number = 2 }]\n"
    return HEAD + 'actions = """\n' + "\n".join(lines) + '\n"""\n' + setup


def report_of(*lines):
    return run_script(parse_script(with_actions(*lines))).report()


def saved(folder, save=str.encode):
    folder.mkdir(exist_ok=True)
    for name in ("board.txt", "BOARD.TXT"):
        (folder / name).write_bytes(save(BOARD))
    (folder / "match.toml").write_bytes(save(SCRIPT))
    return folder / "match.toml"


WAYS_TO_SAVE = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "upper case": lambda text: text.upper().encode(),
    "lower case": lambda text: text.lower().encode(),
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_a_script_and_its_board_play_the_same_however_they_were_saved(tmp_path, way):
    plain = run_script(read_script(saved(tmp_path / "plain"))).report()
    assert plain["steps"] == [{"accepted": True}] * 4
    assert run_script(read_script(saved(tmp_path / "other", WAYS_TO_SAVE[way]))).report() == plain


BROKEN = {
    "not valid TOML.*line 3": HEAD + "seed = = 1",
    "nested too deeply": HEAD + "seed = " + "[" * 5000,
    "missing key 'players'": 'game = "volt"',
    "unknown game 'chess'": 'game = "chess"\nplayers = 2',
    "for 2 to 4 players, not 7": 'game = "volt"\nplayers = 7',
    "unknown key 'action'; did you mean actions": HEAD + 'action = ""',
    "the key 'GAME' is given twice": HEAD + 'GAME = "volt"',
    "key actions: expected text, got a list": HEAD + "actions = []",
    "key seed: expected a whole number from 0 up": HEAD + "seed = -1",
    "key seed: .*64 hex digits": HEAD + 'seed = "abc"',
    "no rules version 99": HEAD + "rules_version = 99",
    "unknown option 'colour'": HEAD + "[options]\ncolour = 1",
    "cannot read .*missing.txt": HEAD + '[options]\nboard = "missing.txt"',
    "board": HEAD + '[options]\nboard = """\nS S\nS ? S\n"""',
    "`actions` must come before": HEAD + '[options]\nactions = ""',
    r"seats\[0\]: `at` is off the board": HEAD + "[setup]\nseats = [{ at = [99, 0] }]",
    "line 4: 'place 3,8' is neither": with_actions("place 3,8"),
    "line 6: the seat must be from 0 to 1, not '2'": with_actions("# one", "", "2: place 3,8"),
    "line 5: time goes back from 20 to 19": with_actions("@20 wait", "@19 wait"),
    "line 6: time goes back from 9 to 5": with_actions("@5 wait", "@9 wait", "@5 wait"),
    "line 4: a time in milliseconds must be a whole number": with_actions("@1.5 wait"),
    "line 4: a time in milliseconds must be from 0": with_actions(f"@{'9' * 5000} wait"),
    "line 1 of actions: 'hello' is neither": HEAD + 'actions = "hello"',
}


@pytest.mark.parametrize("cause", BROKEN)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
def test_an_error_names_the_file_the_place_and_the_cause(tmp_path, cause, line_end):
    path = tmp_path / "broken.toml"
    path.write_text(BROKEN[cause], newline=line_end)
    with pytest.raises(InputError, match=rf"broken\.toml: .*{cause}"):
        read_script(path)


@pytest.mark.parametrize("line", ["1: place 3,0", "0: dance", "0:", f"0: place {'9' * 400},1"])
def test_a_refused_or_unreadable_action_changes_nothing_and_the_script_goes_on(line):
    report = report_of(line, "0: place 3,8")
    assert [step["accepted"] for step in report["steps"]] == [False, True]
    assert report["steps"][0]["reason"]
    assert report["state"] == report_of("0: place 3,8")["state"]


def test_a_deadline_fires_before_a_line_with_its_own_time():
    assert report_of("@19999 0: place 3,8")["steps"][0]["accepted"]
    assert not report_of("@20000 0: place 3,8")["steps"][0]["accepted"]


def test_each_deadline_fires_at_its_own_time_and_none_after_the_last_line():
    run = run_script(parse_script(with_actions("@99999 wait")))
    assert [moment.time_ms for moment in run.moments] == [0, 20_000, 40_000, 99_999]
    assert run.report()["state"]["deadline_ms"] == 100_000


def test_once_it_is_over_nothing_is_legal_or_accepted():
    report = report_of("0: RESIGN", "1: resign", "1: place 3,0")
    assert [step["accepted"] for step in report["steps"]] == [True, False, False]
    assert report["legal"] == [[], []]
    assert report["result"] is not None


def test_a_seed_is_a_number_or_its_hex_digits():
    assert parse_script(HEAD + "seed = 7").deal == parse_script(HEAD + f'seed = "{7:064x}"').deal
    assert parse_script(HEAD).deal == bytes(32)


def test_a_written_script_needs_no_other_file(tmp_path):
    script = read_script(saved(tmp_path))
    assert parse_script(script.to_toml()) == script
