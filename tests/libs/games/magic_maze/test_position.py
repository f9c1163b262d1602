"""What scripts cannot show: views, secrets, ranks, the arbiter's powers and the drawing."""

import io
from itertools import permutations

import msgspec
import pytest
from rich.console import Console

from matchlog.core import Refusal
from matchlog.core.game import deal_from_seed
from matchlog.games.magic_maze import GAME, Spot, View
from matchlog.script import read_script, run_script
from tests.libs.games.magic_maze import bench
from tests.libs.games.magic_maze.playing import HERE, SCENARIOS, deal

PILE = ["west", "north", "explore", "east", "south", "vortex", "escalator"]
ON_DOOR = {"purple": [2, 0]}


def play(position, *actions, seat=0, now_ms=0):
    return [position.act(seat, GAME.parse(action), now_ms) for action in actions]


def after(script):
    return run_script(read_script(HERE / "scripts" / f"{script}.toml")).position


def drawn(view, names=()):
    console = Console(file=io.StringIO(), width=80)
    console.print(GAME.draw(view, names))
    return console.file.getvalue()


def test_nothing_shown_depends_on_the_hidden_order_of_the_deck_or_the_pile():
    shown = set()
    for order in range(24):
        deck = ["6", *list(permutations(["2", "3", "4", "5"]))[order]]
        pile = ["explore", *list(permutations(PILE[:2] + PILE[3:]))[order * 30]]
        table = deal(0, 1)[0]
        setup = {"deck": deck, "pile": pile, "heroes": ON_DOOR}
        position, opening = GAME.start(table, deal_from_seed(0), setup)
        attempts = ["start", "next", "explore green", "explore purple", "discard 2", "point 9,9"]
        outcomes = play(position, *attempts)
        assert position.state()["tiles"] == ["1a", "6"]
        seen = (opening, outcomes, position.view(0), position.view(None), position.legal(0))
        shown.add(repr(seen))
    assert len(shown) == 1


def test_the_hash_cannot_be_matched_by_trying_orders_without_the_deal():
    heroes = {"yellow": [1, 1], "purple": [2, 1], "green": [1, 2], "orange": [2, 2]}
    setup = {"deck": ["2", "3"], "pile": PILE, "heroes": heroes}
    one, other = deal(1, 1, setup)[1], deal(2, 1, setup)[1]
    assert one.state() == other.state()
    assert one.encode() != other.encode()


@pytest.mark.parametrize(("scenario", "shown"), [(7, False), (8, True), (13, True)])
def test_only_an_open_deck_shows_its_top_tile(scenario, shown):
    _, position = deal(scenario=scenario)
    deck, top = position.view(None).deck, position.state()["deck"][0]
    assert (deck.face_up and deck.face_up.id) == (top if shown else None)
    assert deck.top == ((top,) if shown else ())
    assert list(deck.shuffled) == sorted(deck.shuffled, key=int)


def test_an_open_deck_tells_each_new_top_tile():
    setup = {"deck": ["6", "9", "2"], "heroes": {"green": [2, 0]}}
    _, position = deal(0, 1, setup, scenario=8, solo="free")
    effects = play(position, "start", "explore green")[-1]
    assert "the deck shows tile 9" in [GAME.phrasebook.words(effect) for effect in effects]


def test_a_redeal_keeps_what_the_players_know():
    _, position = deal(0, 1, {"pile": PILE}, scenario=5)
    play(position, "start", "next", "next")
    before = position.state()
    position.redeal(deal_from_seed(9))
    state = position.state()
    assert (state["deck"][0], state["hands"]) == ("15", [["north"]])
    for secret in ("deck", "pile"):
        assert state[secret] != before[secret]
        assert sorted(state[secret]) == sorted(before[secret])

    remodelled = after("scenario-11-remodel")
    remodelled.redeal(deal_from_seed(9))
    assert remodelled.state()["deck"] == ["5", "4"]


@pytest.mark.parametrize("script", ["win-11", "win-13", "scenario-11-ring"])
def test_one_view_is_enough_to_see_the_same_mall_as_everyone(script):
    run = run_script(read_script(HERE / "scripts" / f"{script}.toml"))
    table, spectator = run.script.table, run.position.view(None)
    for seat in range(table.players):
        received = msgspec.json.decode(msgspec.json.encode(run.position.view(seat)), type=View)
        assert msgspec.structs.replace(received, seat=None, channels=()) == spectator
        assert GAME.sample(table, received, deal_from_seed(1)).view(None) == spectator


def test_a_view_holds_tiles_as_they_lie():
    start, closet = after("move-shop").view(0).tiles
    assert (closet.at, closet.turn) == (Spot(-1, 4), 2)
    assert closet.codes()[:8] == ["##", "##", "^^", "##", "##", "##", "..", "##"]
    assert closet.level_walls[:4] == "##.#"
    assert (start.level_walls[:4], start.level_walls[-4:]) == ("##?#", "#.##")
    assert start.upright_walls[10:15] == "#..o?"


def test_eight_seats_on_one_hero_move_it_once_whoever_is_first():
    for first in range(8):
        _, position = deal(3, 8, {"heroes": {"green": [1, 2]}}, scenario=7)
        play(position, "start")
        wanted = [
            next((f"{a} from 1,2" for a in position.legal(seat) if "green" in str(a)), None)
            for seat in range(8)
        ]
        seats = [seat % 8 for seat in range(first, first + 8) if wanted[seat % 8]]
        outcomes = [play(position, wanted[seat], seat=seat)[0] for seat in seats]
        assert len(seats) >= 4
        assert not isinstance(outcomes[0], Refusal)
        assert {outcome.code for outcome in outcomes[1:]} == {"hero-moved"}


def test_channels_tell_a_seat_how_it_may_communicate():
    assert after("waiting").view(0).channels == ("say", "point", "gesture")
    assert after("scenario-12-gestures").view(0).channels == ("point", "gesture")
    assert after("scenario-15-only-stares").view(0).channels == ("stare",)
    leader = after("scenario-09-leader")
    assert ["nudge" in leader.view(seat).channels for seat in range(3)] == [True, False, False]


def test_what_is_said_reaches_everyone_as_an_effect():
    [[said]] = play(deal()[1], "say {hero} [red]Go", seat=1)
    assert GAME.phrasebook.words(said, ["Ana", "Bo"]) == "Bo says: {hero} [red]Go"
    assert said.visible_to(None)


def test_teams_are_ranked():
    stopped = [after(name) for name in ("explore-after-theft", "theft", "explore", "move")]
    for position in stopped:
        position.call_time(100_000)
    quick, slow, flipped = map(after, ["scenario-02-own-exits", "scenario-01-any-exit", "win-07"])
    assert flipped.result.sheet["flips"] > 0
    results = [position.result for position in (quick, slow, flipped, *stopped)]
    ranks = [result.rank for result in results]
    assert ranks == sorted(set(ranks), reverse=True)
    assert [result.won for result in results] == [True] * 3 + [False] * 4


@pytest.mark.parametrize(("added_ms", "deadline_ms"), [(30_000, 170_000), (150_000, None)])
def test_added_time_is_sand_that_has_not_run_out(added_ms, deadline_ms):
    _, position = deal(0, 1, {"heroes": {"green": [3, 3]}}, solo="free")
    play(position, "start")
    position.shift_deadline(added_ms)
    assert position.deadline_ms == 180_000 + added_ms
    play(position, "move green W 1", now_ms=100_000)
    assert position.deadline_ms == deadline_ms


def test_playouts_are_seeded_and_leave_the_position_alone():
    for players, scenario in [(1, 1), *((4, scenario) for scenario in SCENARIOS)]:
        _, position = deal(0, players, scenario=scenario)
        before, steps = position.encode(), position.engine.playouts(50, 1)
        assert position.engine.playouts(50, 1) == steps != position.engine.playouts(50, 2)
        assert position.encode() == before
    assert bench.core_playouts(10, 0) > 10
    assert bench.reference_playouts(1, 0) > 1


def test_the_drawing_shows_walls_cells_and_heroes():
    lines = [line.rstrip() for line in drawn(after("move").view(0), ["[red]Ana"]).split("\n")]
    assert lines[2:12] == [
        "      0  1  2  3",
        "    ┌──┬──┐  ╶──┐",
        "  0 │@†│Ti│?† @†│",
        "    ╵  ╵  ╵  ╶──┤",
        "  1  Y† Pδ  · Ba│",
        "    ┌──╴     ┌──┘",
        "  2 │Ti G}  ·:?Γ",
        "    ├──╴     ╵  ╷",
        "  3 │@δ ?} OΓ //│",
        "    └──╴  ╶─────┘",
    ]
    assert any("[red]Ana" in line for line in lines)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_drawing_of_a_whole_mall_loses_no_cell_in_80_columns(scenario):
    view = after(f"win-{scenario:02}").view(0)
    text = drawn(view)
    tiles = [*view.tiles, *filter(None, [view.deck.face_up])]
    in_legend = 1
    assert text.count("░░") == sum(tile.codes().count("##") for tile in tiles) + in_legend
    assert "Score sheet" in text
