"""The bots are as strong as their order says, and use nothing that their seat cannot see."""

from random import Random

import pytest

from matchlog.core import InputError, Refusal, Sight, open_table
from matchlog.core.selfplay import self_play
from matchlog.games.volt import GAME, Draft
from matchlog.games.volt.notation import random_panels
from tests.libs.games.volt.duels import duel
from tests.libs.games.volt.test_reference import odd_board


def sight_of(table, position, seat):
    return Sight(table, seat, position.view(seat), position.legal(seat), 0)


@pytest.mark.parametrize("players", GAME.players)
@pytest.mark.parametrize(("level", "weaker"), [("greedy", "random"), ("search", "greedy")])
def test_each_level_beats_the_one_below(level, weaker, players):
    low, _ = duel(level, weaker, players, matches=24).interval
    assert low > 1 / players


@pytest.mark.parametrize("level", GAME.bot_levels)
def test_changing_secrets_changes_no_choice(level):
    table, random = open_table(GAME, 3, {"points_to_win": 8}), Random(1)
    position, _ = GAME.start(table, bytes(32), {})
    tried = set()
    for _ in self_play(table, position, [GAME.bot("greedy", seed) for seed in range(3)]):
        for seat in filter(position.legal, range(3)):
            twin = position.copy()
            twin.redeal(random.randbytes(32))
            for rival in {0, 1, 2} - {seat}:
                panels = random_panels(random.randrange)
                if position.view(None).seats[rival].locked:
                    twin.engine.set_program(rival, panels)
                    tried.add("locked program")
                elif not isinstance(twin.act(rival, Draft(panels), 0), Refusal):
                    tried.add("draft")
            tried.add(position.view(None).phase)
            if twin.state()["supply"] != position.state()["supply"]:
                tried.add("supply")
            first, second = (GAME.bot(level, 5)(sight_of(table, p, seat)) for p in (position, twin))
            assert first == second
    assert tried == {"supply", "locked program", "draft", "place", "program"}


@pytest.mark.parametrize("level", ["greedy", "search"])
def test_a_bot_takes_a_win_that_is_in_reach(level):
    table = open_table(GAME, 2)
    seats = [{"at": [1, 7], "points": 2}, {"at": [8, 0], "damage": 2}]
    position, _ = GAME.start(table, bytes(32), {"seats": seats, "supply": [1]})
    position.act(0, GAME.bot(level, 0)(sight_of(table, position, 0)), 0)
    position.act(1, GAME.parse("program -, -, -"), 0)
    assert position.result.places == (1, 2)


@pytest.mark.parametrize("seed", range(4))
def test_bots_play_on_odd_boards_after_a_rival_resigns(seed):
    table = open_table(GAME, 4, {"board": odd_board(Random(seed)), "max_rounds": 5})
    position, _ = GAME.start(table, bytes(32), {})
    position.resign(3, 0)
    bots = [GAME.bot(level, seed) for level in (*GAME.bot_levels, "random")]
    assert not any(isinstance(step.outcome, Refusal) for step in self_play(table, position, bots))
    assert position.result.places[3] == 4


def test_an_unknown_level_is_named():
    with pytest.raises(InputError, match="did you mean search"):
        GAME.bot("serch", 0)
