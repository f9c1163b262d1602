"""Options, scenarios, [setup] and the notation: what they mean, and how they are refused."""

import re
import tomllib

import msgspec
import pytest

from matchlog.core import InputError, NotationError, open_table
from matchlog.games.magic_maze import GAME, Say, options
from matchlog.games.magic_maze.tileset import read_tiles
from tests.libs.games.magic_maze.playing import SCENARIOS, deal
from tests.support.harness import ROOT

LASTING = ["own-exits", "pass-tiles", "dwarf", "elf", "mage", "cameras"]
TWISTS = {
    8: ["open-deck"],
    9: ["leader"],
    10: ["decoys"],
    11: ["remodel"],
    12: ["gestures"],
    13: ["two-malls"],
    14: ["no-talk"],
    15: ["no-talk", "no-nudge"],
    16: ["no-vortex"],
    17: ["no-groups"],
}
TABLE = {
    1: ("1a", 9, ["free-talk"]),
    2: ("1a", 12, LASTING[:1]),
    3: ("1a", 12, LASTING[:2]),
    4: ("1a", 14, LASTING[:4]),
    5: ("1b", 15, LASTING[:5]),
    6: ("1b", 17, LASTING),
    7: ("1b", 19, LASTING),
    **{number: ("1b", 19, LASTING[number == 10 :] + twist) for number, twist in TWISTS.items()},
}
OWN = 'side = "b"\ndeck = ["4", "2"]\ntop = ["15"]\nrules = ["mage", "dwarf"]\n'


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_scenario_has_its_rules_and_each_of_its_tiles_once(scenario):
    start, last, rules = TABLE[scenario]
    for seed in range(10):
        _, position = deal(seed, scenario=scenario)
        state, view = position.state(), position.view(0)
        assert state["tiles"] == ([start, "3"] if scenario == 13 else [start])
        assert sorted(map(int, state["tiles"][1:] + state["deck"])) == list(range(2, last + 1))
        assert (view.scenario, list(view.rules)) == (scenario, rules)


def test_settled_options_outlive_the_built_in_data(monkeypatch):
    table, position = deal(5, scenario=8, side="a", last_tile=13)
    stored = msgspec.json.decode(msgspec.json.encode(table.options))
    assert stored["scenario"]["number"] == 8
    monkeypatch.delattr(options, "built_in_scenario")
    monkeypatch.delattr(options, "built_in_tiles")
    table_again, again = deal(5, **stored)
    assert table_again.options == table.options
    assert again.encode() == position.encode()


@pytest.mark.parametrize("text", ["12", " 12\n"])
def test_a_scenario_number_may_come_as_digits(text):
    assert GAME.settle(options.Options(scenario=text), 4).scenario.number == 12


@pytest.mark.parametrize(
    "text",
    ["\ufeff" + OWN.replace("\n", " \r\n"), OWN.upper(), OWN.replace('"4", "2"', "2, 4")],
)
def test_a_scenario_file_reads_the_same_however_it_is_saved(text):
    table, position = deal(scenario=text)
    assert table.options == deal(scenario=OWN)[0].options
    assert position.state()["deck"][0] == "15"
    assert (position.view(0).scenario, position.view(0).rules) == (None, ("dwarf", "mage"))


@pytest.mark.parametrize(
    ("players", "given", "message"),
    [
        (4, {"scenario": 18}, "option scenario: expected a whole number <= 17"),
        (4, {"scenario": "0\n"}, "option scenario: its number must be from 1 to 17"),
        (4, {"scenario": 7, "side": "a"}, "option side is for scenarios 8 to 17"),
        (4, {"scenario": OWN, "last_tile": 12}, "a scenario file sets its own"),
        (4, {"scenario": 8, "last_tile": 11}, "option last_tile"),
        (4, {"sand_seconds": 0}, "option sand_seconds"),
        (1, {"solo": "easy"}, "option solo"),
        (2, {"scenario": 9}, "is for 3 to 9 players, not 2"),
        (9, {"scenario": 8}, "9 players need a scenario with a leader"),
        (4, {"scenario": OWN.replace("mage", "maeg")}, "unknown rule 'maeg'; did you mean mage?"),
        (4, {"scenario": OWN.replace('"4"', '"15"')}, "tile 15 is in the deck twice"),
        (4, {"scenario": OWN.replace('"4"', '"1a"')}, "a deck holds only tiles 2 to 24"),
        (4, {"scenario": OWN.replace('side = "b"', "")}, "missing key 'side'"),
        (4, {"scenario": OWN + "number = 7\n"}, "unknown key 'number'"),
    ],
)
def test_bad_options(players, given, message):
    with pytest.raises(InputError, match=re.escape(message)):
        open_table(GAME, players, given)


@pytest.mark.parametrize(
    ("players", "scenario", "setup", "message"),
    [
        (2, 1, {"deck": ["6", "6"]}, "setup deck: tile 6 is in the deck twice"),
        (2, 13, {"deck": ["3"]}, "tile 3 starts the second mall"),
        (2, 1, {"heroes": {"red": [1, 1]}}, "unknown hero 'red'"),
        (2, 1, {"heroes": {"green": [4, 1]}}, "green must be on a start tile, not at 4,1"),
        (2, 1, {"heroes": {"green": [1, 1, 1]}}, "green must be on a start tile, not at 1,1,1"),
        (2, 1, {"heroes": {"green": [1]}}, "setup heroes"),
        (2, 7, {"heroes": {"green": [0, 3]}}, "which is a shop"),
        (2, 1, {"heroes": {"green": [1, 1], "orange": [1, 1]}}, "two heroes are at 1,1"),
        (2, 13, {"heroes": {"yellow": [1, 1], "purple": [2, 1]}}, "cannot be in one mall"),
        (2, 1, {"hands": [["north"], ["south"]]}, "must be the table's action tiles"),
        (1, 1, {"hands": [["north"]]}, "set `pile` instead"),
        (1, 1, {"pile": ["north"] * 7}, "each of these once"),
        (2, 1, {"pile": []}, "only one player"),
        (2, 1, {"decks": []}, "did you mean deck?"),
    ],
)
def test_bad_setup(players, scenario, setup, message):
    with pytest.raises(InputError, match=re.escape(message)):
        deal(0, players, setup, scenario=scenario)


def test_heroes_that_the_setup_leaves_out_take_the_free_centre_cells():
    heroes = deal(setup={"heroes": {"green": [1, 1]}})[1].state()["heroes"]
    assert heroes["green"] == [1, 1]
    assert sorted(heroes.values()) == [[1, 1], [1, 2], [2, 1], [2, 2]]


@pytest.mark.parametrize("text", [*GAME.notation, "vortex green -3,4,1 from 0,0", "discard 1a"])
def test_notation_round_trips(text):
    assert str(GAME.parse(text)) == text


def test_a_message_keeps_its_letter_case():
    assert GAME.parse("SAY  Go  West, {hero} ") == Say("Go West, {hero}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "unknown action"),
        ("move yellow N 1 from", "write it as: move COLOUR N|E|S|W DISTANCE [from x,y]"),
        ("move yellow N 1 to 1,1", "write it as: move"),
        ("move red N 1", "unknown hero 'red'"),
        ("move yellow N " + "9" * 5000, "the distance must be from 1"),
        ("explore at 1,1 from 2,2", "write it as: explore at x,y"),
        ("vortex green 1", "a cell is x,y"),
        ("point 1,1,2", "a cell is x,y"),
        ("steal now", "write it as: steal"),
        ("discard 25", "unknown tile"),
        ("nudge -1", "the seat must be from 0 to 8"),
        ("gesture wink", "unknown gesture"),
        ("say", "1 to 200 characters"),
        ("say " + "a" * 201, "1 to 200 characters"),
        ("say \x1b[2J", "control characters"),
    ],
)
def test_bad_notation_teaches_the_right_form(text, message):
    with pytest.raises(NotationError, match=re.escape(message)):
        GAME.parse(text)


def test_the_rules_page_has_every_heading_that_is_cited_and_examples_that_work():
    page = (ROOT / "docs/games/magic-maze.md").read_text(encoding="utf-8")
    phrases = [*GAME.phrasebook.effects.values(), *GAME.phrasebook.refusals.values()]
    assert {phrase.rule for phrase in phrases} <= set(re.findall(r"^#+ (.*)$", page, re.MULTILINE))
    scenario, tiles, setup = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    assert deal(scenario=scenario)[1].state()["deck"][0] == "15"
    assert list(read_tiles(tiles)) == ["12"]
    assert deal(0, 2, tomllib.loads(setup)["setup"])[1].state()["heroes"]["green"] == [2, 0]
