"""Boards, options, set-ups and notation: what is read, and what each mistake is told."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from matchlog.core import InputError, NotationError, open_table
from matchlog.core.text import is_printable
from matchlog.games.volt import GAME, Die, Draft, Place, Program
from matchlog.games.volt.board import STANDARD


def board_with(x, y, mark):
    rows = [line.split() for line in STANDARD.splitlines()]
    rows[y][x] = mark
    return "".join(" ".join(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + STANDARD.replace("\n", " \t\r\n"),
        STANDARD.lower(),
        STANDARD.replace(" ", ""),
        STANDARD.replace(" ", "\t"),
        "\n\n  " + STANDARD.replace("\n", "\n\n  "),
        STANDARD.rstrip(),
    ],
)
def test_a_board_is_stored_in_one_form(text):
    assert open_table(GAME, 2, {"board": text}).options.board == STANDARD


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (board_with(4, 1, "0"), "line 2, cell 5 (space 4,1): '0' is no kind of space"),
        ("\n\n" + board_with(4, 1, "x"), "line 4, cell 5 (space 4,1): 'x' is no kind of space"),
        (board_with(4, 1, "\x1b"), r"'\x1b' is no kind of space"),
        (board_with(4, 1, "S"), "line 2, cell 5 (space 4,1): a start space must lie on an edge"),
        (board_with(8, 8, "S"), "line 9, cell 9 (space 8,8): a start space cannot be in a corner"),
        (board_with(2, 8, "."), "line 9: the south edge needs at least 4 start spaces, but has 3"),
        (board_with(8, 2, "."), "lines 1 to 9, cell 9: the east edge needs at least 4"),
        (board_with(1, 7, "1"), "(space 1,7): victory space 1 is already at line 3, cell 5"),
        (board_with(5, 5, "."), "victory space 6 is missing"),
        (board_with(4, 3, ""), "line 4, cell 9 (space 8,3): this row has 8 cells, but the first"),
        (board_with(4, 3, ". ."), "line 4, cell 10 (space 9,3): this row has 10 cells"),
        (("." * 17 + "\n") * 6, "line 1, cell 17 (space 16,0): a row has at most 16 cells"),
        ("......\n" * 17, "line 17, cell 1 (space 0,16): a board has at most 16 rows"),
        ("123\n456\n", "it is 3×2"),
        (" \n\n", "it is empty"),
    ],
)
def test_a_broken_board_is_told_where_and_why(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        open_table(GAME, 2, {"board": text})


@pytest.mark.parametrize(
    "options",
    [{"points_to_win": 0}, {"max_rounds": 10**30}, {"place_seconds": -1}, {"program_seconds": "x"}],
)
def test_a_bad_option_is_named(options):
    with pytest.raises(InputError, match=next(iter(options))):
        open_table(GAME, 2, options)


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ({"supply": [2, 2], "tokens": [2, 2]}, "three tokens numbered 2, not 4"),
        ({"supply": [7]}, "supply[0]"),
        ({"tokens": [1, 2, 3, 4]}, "three at most"),
        ({"token": [1]}, "did you mean tokens"),
        ({"seats": [{}, {}, {}]}, "3 seats for 2 players"),
        ({"seats": [{"number": 3}]}, "are 1 to 2"),
        ({"seats": [{"number": 1}, {"number": 1}]}, "seats[1]: another seat has starting number"),
        ({"seats": [{"at": [4, 4]}]}, "4,4 is a pit"),
        ({"seats": [{"at": [-1, 10**30]}]}, "off the board"),
        ({"seats": [{"at": [1, 1]}, {"at": [1, 1]}]}, "another robot stands on 1,1"),
        ({"seats": [{"at": [1, 1], "damage": 3}]}, "is destroyed"),
        ({"seats": [{"points": 3}]}, "already have won"),
        ({"seats": [{"colour": "red"}]}, "unknown key"),
    ],
)
def test_an_impossible_setup_is_told_why(setup, message):
    with pytest.raises(InputError, match=re.escape(message)):
        GAME.start(open_table(GAME, 2), bytes(32), setup)


@pytest.mark.parametrize("text", GAME.notation)
def test_the_help_is_in_the_notation(text):
    assert str(GAME.parse(text)) == text
    assert GAME.parse(text.upper().replace(" ", " \t").replace(",", " , ")) == GAME.parse(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "choose from: place, program, draft"),
        ("progam -, -, -", "did you mean program?"),
        ("place 3 8", "`place 3,8`"),
        ("place 3," + "9" * 5000, "y must be from 0"),
        ("program", "three panels with commas between, not 0"),
        ("program move N, -, -", "'move n' is not a die"),
        ("program -, , -", "`-` alone for an empty panel"),
        ("program mvoe N 1, -, -", "did you mean move?"),
        ("program move up 1, -, -", "choose from: N, NE, E"),
        ("program -, -, - take", "the number after `take`"),
        ("program -, -, - take 0", "no starting number 0"),
    ],
)
def test_bad_notation_teaches_the_form(text, message):
    with pytest.raises(NotationError, match=re.escape(message)):
        GAME.parse(text)


@pytest.mark.parametrize(
    "build",
    [
        lambda: Die("move", "N", 7),
        lambda: Die("jump", "N", 1),
        lambda: Place(2**40, 0),
        lambda: Draft(((), ())),
        lambda: Program(((Die("fire", "N", 1),) * 5, (), ())),
        lambda: Program(((), (), ()), take=2**40),
    ],
)
def test_a_bot_cannot_build_a_malformed_action(build):
    with pytest.raises(NotationError):
        build()


FRAGMENTS = st.sampled_from([",", " ", "-", "+", "move n 1", "fire sw 6", " take ", "2", "-, -, "])


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(["place", "program", "draft"]), st.lists(FRAGMENTS | st.text(max_size=2)))
def test_any_text_is_an_action_or_a_printable_error(verb, fragments):
    try:
        action = GAME.parse(f"{verb} {''.join(fragments)}")
    except NotationError as error:
        assert is_printable(str(error))  # noqa: PT017
    else:
        assert GAME.parse(str(action)) == action
