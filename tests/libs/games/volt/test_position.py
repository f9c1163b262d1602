"""What a match tells, shows and hides."""

import re

import msgspec
import pytest
from rich.console import Console

from matchlog.core import open_table
from matchlog.core.game import deal_from_seed
from matchlog.games.volt import GAME
from matchlog.games.volt.notation import write_panels
from tests.support.harness import ROOT

NAMES = ["Ann", "Bo", "Cy", "Di"]
RULES_PAGE = ROOT / "docs/games/volt.md"


def start(*spaces, options=None, **setup):
    seats = [{"number": seat + 1, "at": at} for seat, at in enumerate(spaces)]
    table = open_table(GAME, len(seats), options)
    return GAME.start(table, bytes(32), {"seats": seats, **setup})[0]


def play(position, seat, text):
    return position.act(seat, GAME.parse(text), 0)


def story(effects, seat=None):
    return [GAME.phrasebook.words(each, NAMES) for each in effects if each.visible_to(seat)]


def drawn(view, names=NAMES):
    console = Console(width=200, color_system=None)
    with console.capture() as capture:
        console.print(GAME.draw(view, names))
    return [line.rstrip() for line in capture.get().splitlines()]


def test_a_round_is_told_in_order():
    position = start([4, 8], [4, 5], [0, 6], supply=[3, 6, 1])
    play(position, 0, "program move N 3, move S 1, fire W 1")
    play(position, 1, "program -, fire N 1, -")
    assert story(play(position, 2, "program move W 1, move NE 1, fire E 2")) == [
        "Cy locks a program and takes starting number 3",
        "Ann reveals move N 3, move S 1, fire W 1",
        "Bo reveals -, fire N 1, -",
        "Cy's panel II has a diagonal move, and is emptied",
        "Cy reveals move W 1, -, fire E 2",
        "panel I runs",
        "the west wall stops Cy",
        "Ann drives 2 spaces north to 4,6",
        "Ann pushes Bo to 4,4",
        "Ann drives 1 space north to 4,5",
        "Bo falls into the pit at 4,4",
        "Ann scores for destroying Bo, and has 1 point",
        "panel II runs",
        "Ann drives 1 space south to 4,6",
        "panel III runs",
        "Ann fires west and hits Cy at 0,6: 1 damage",
        "Cy fires east and hits Ann at 4,6: 1 damage",
        "Ann takes a token from victory space 3, and has 2 points",
        "Round 2",
        "a token lands on victory space 1, at 4,2",
    ]
    last_program = position.view(None).seats[2].last_program
    assert write_panels(last_program) == "move W 1, -, fire E 2"


def test_a_draft_is_chatter_that_only_its_seat_sees():
    position = start([1, 7], [1, 1])
    before = position.view(1), position.view(None)
    effects = play(position, 0, "draft move N 1 + fire S 2, -, -")
    assert GAME.is_chatter(GAME.parse("draft -, -, -"))
    assert story(effects, 0) == [
        "Ann saves a draft",
        "warning: the error check empties Ann's panel I, which has more than one die",
    ]
    assert story(effects, 1) == story(effects) == []
    assert (position.view(1), position.view(None)) == before
    assert write_panels(position.view(0).program) == "move N 1 + fire S 2, -, -"


def test_others_learn_only_the_number_of_a_locked_program():
    sound, faulty = start([1, 7], [1, 1]), start([1, 7], [1, 1])
    plain = play(sound, 0, "program fire N 1, -, - take 2")
    warned = play(faulty, 0, "program -, -, move SW 4 take 2")
    assert story(plain, 1) == story(warned, 1) == story(plain, 0)
    assert "panel III, which has a diagonal move" in story(warned, 0)[-1]
    assert sound.view(1) == faulty.view(1)
    assert sound.encode() != faulty.encode()


def test_a_point_for_destroying_stays_face_down():
    views = []
    for point in (2, 6):
        position = start([2, 8], [2, 7], supply=[1, point, 3])
        play(position, 0, "program move N 1, -, -")
        views.append((play(position, 1, "program -, -, -"), position.view(0)))
    assert views[0] == views[1]


def test_calling_time_ranks_by_points_above_those_who_resigned():
    seats = [{"points": 2}, {"points": 0}, {"points": 1}, {"points": 1}]
    position, _ = GAME.start(open_table(GAME, 4), bytes(32), {"seats": seats})
    position.resign(0, 0)
    position.call_time(0)
    assert (position.result.places, position.result.scores) == ((4, 3, 1, 1), (2, 0, 1, 1))
    assert position.deadline_ms is None


def test_deals_vary_and_hold_three_tokens_of_each_number():
    table = open_table(GAME, 3)
    states = [GAME.start(table, deal_from_seed(seed), {})[0].state() for seed in range(60)]
    assert len({tuple(seat["number"] for seat in state["seats"]) for state in states}) == 6
    assert len({tuple(state["supply"]) for state in states}) == 60
    for state in states:
        assert sorted(state["supply"] + state["tokens"]) == sorted([1, 2, 3, 4, 5, 6] * 3)


def test_the_encoding_is_the_documented_one():
    supply = [1, 2, 3, 4, 5, 6] * 3
    position = start([1, 7], [3, 1], options={"program_seconds": 0}, supply=supply)
    play(position, 0, "program move E 2, -, - take 2")
    numbers = [1, 1, -1, -1, 1, 2, *[0, 3] * 5, 17, *supply[1:]]
    numbers += [1, 7, 0, 0, 2, 1, 0, 0, 16 * 2 + 2, *[0] * 13]
    numbers += [3, 1, 0, 0, 0, 2, 0, *[0] * 15]
    assert position.encode() == bytes(2 * n if n >= 0 else -2 * n - 1 for n in numbers)


@pytest.mark.parametrize("change", [{"at": (40, 2)}, {"at": (12, 2)}, {"damage": 9}, {"number": 7}])
def test_a_corrupt_view_never_reaches_c(change):
    view = start([1, 7], [3, 1]).view(0)
    seats = (msgspec.structs.replace(view.seats[0], **change), view.seats[1])
    with pytest.raises(ValueError, match=r"is not from|no robot can stand"):
        GAME.sample(open_table(GAME, 2), msgspec.structs.replace(view, seats=seats), bytes(32))


@pytest.mark.parametrize("seat", range(4))
def test_the_drawing_puts_the_viewers_side_nearest(seat):
    lines = drawn(start([2, 8], [0, 2], [6, 0], [8, 6]).view(seat))
    nearest_row = [line for line in lines if "┃" in line][-1].split("┃")[1]
    assert nearest_row.split()[2] == f"[{'ABCD'[seat]}]"


def test_the_largest_board_is_drawn_in_80_columns_and_names_are_not_markup():
    rows = [".SSSS123456.....", *["S" + "." * 14 + "S"] * 14, ".SSSS..........."]
    position = start([5, 5], [15, 15], options={"board": "\n".join(rows)})
    play(position, 0, "program fire NE 1, fire NW 1, move N 1")
    play(position, 1, "program -, -, -")
    play(position, 0, "draft move N 2, -, -")
    lines = drawn(position.view(0), ["[bold]x\x1b", "W" * 60])
    assert max(map(len, lines)) <= 80
    assert any(r"[bold]x" in line and "\x1b" not in line for line in lines)
    assert lines[-1] == "Your draft: move N 2, -, -"


def test_every_phrase_cites_a_heading_of_the_rules_page():
    headings = set(re.findall(r"^#+ (.*)$", RULES_PAGE.read_text(encoding="utf-8"), re.MULTILINE))
    phrases = [*GAME.phrasebook.effects.values(), *GAME.phrasebook.refusals.values()]
    assert {phrase.rule for phrase in phrases} <= headings
