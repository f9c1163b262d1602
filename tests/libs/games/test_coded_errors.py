"""The errors that a page can meet keep their codes, so that the page can translate them."""

import re
from random import Random

import pytest

from matchlog.core import InputError, find_game, open_table
from matchlog.core.wording import CodedText
from matchlog.games.magic_maze.tileset import built_in_tiles
from matchlog.games.volt.board import STANDARD

TRIALS = 200
SCENARIO = 'side = "a"\ndeck = [2, 3, 4]\nrules = ["elf"]\n'
START_AND_DECK_TILE = "".join(re.findall(r'\[\[tile\]\].*?\n"""\n', built_in_tiles(), re.S)[1:3])


def mangled(text, alphabet):
    """Copies of a text, each with one character replaced or dropped."""
    random = Random(0)
    for _ in range(TRIALS):
        at = random.randrange(len(text))
        yield text[:at] + random.choice([*alphabet, ""]) + text[at + 1 :]


def messages(read, inputs):
    found = []
    for one in inputs:
        try:
            read(one)
        except InputError as error:
            found.append(str(error))
    assert found, "nothing was refused, so nothing was checked"
    return found


def uncoded(texts):
    return [text for text in texts if not isinstance(text, CodedText)]


@pytest.mark.parametrize(
    ("name", "option", "text", "alphabet"),
    [
        ("volt", "board", STANDARD, ".S1x\n"),
        ("magic-maze", "tiles", START_AND_DECK_TILE, "|-+ .#g9"),
        ("magic-maze", "scenario", SCENARIO, "12x"),
    ],
    ids=["board", "tiles", "scenario"],
)
def test_errors_in_a_users_file_are_coded(name, option, text, alphabet):
    def read(file):
        open_table(find_game(name), 2, {option: file})

    assert uncoded(messages(read, mangled(text, alphabet))) == []


@pytest.mark.parametrize("name", ["volt", "magic-maze", "mine-map"])
def test_errors_of_notation_are_coded(name):
    game = find_game(name)
    actions = [action for example in game.notation for action in mangled(example, "09x, \0")]
    assert uncoded(messages(game.parse, actions)) == []


@pytest.mark.parametrize(
    ("name", "players", "options"),
    [
        ("magic-maze", 2, {"scenario": 9}),
        ("magic-maze", 9, {}),
        ("magic-maze", 2, {"side": "b"}),
        ("magic-maze", 2, {"scenario": "99"}),
        ("mine-map", 2, {"prices": {"ruby": -1}}),
        ("mine-map", 2, {"prices": {"gold": 1}}),
        ("mine-map", 2, {"without": ["ruby"]}),
    ],
)
def test_errors_of_options_are_coded(name, players, options):
    with pytest.raises(InputError) as raised:
        open_table(find_game(name), players, options)
    assert isinstance(str(raised.value), CodedText)
