"""The bots get stronger level by level, and play only from what they can see."""

from itertools import islice

import pytest

from matchlog.core import Sight
from matchlog.core.game import deal_from_seed
from matchlog.games.mine_map import GAME, Buy, Repeat
from tests.libs.games.mine_map.strength import interval, lead, play
from tests.libs.games.mine_map.tables import random_positions, start


def choice(level, table, position):
    seat = position.engine.decider
    return GAME.bot(level, 7)(Sight(table, seat, position.view(seat), position.legal(seat), 0))


@pytest.mark.parametrize("players", GAME.players)
def test_greedy_scores_more_than_random(players):
    def score(level, seed):
        return play(level, players, seed)[0].scores[0]

    gain, margin = interval([score("greedy", seed) - score("random", seed) for seed in range(40)])
    assert gain > margin


def test_search_ranks_above_greedy():
    search, greedy = (
        [play(level, 1 + seed % 4, seed)[0] for seed in range(48)] for level in ("search", "greedy")
    )
    ahead, margin = lead(search, greedy)
    assert ahead > margin
    assert sum(result.won for result in search) >= sum(result.won for result in greedy)


@pytest.mark.parametrize("level", GAME.bot_levels)
def test_a_hidden_order_never_changes_a_choice(level):
    changed = 0
    for table, position in islice(random_positions(range(24)), 0, None, 7):
        if position.result is None:
            other = position.copy()
            other.redeal(deal_from_seed(99))
            changed += other.state()["deck"] != position.state()["deck"]
            assert choice(level, table, other) == choice(level, table, position)
            assert choice(level, table, position) in position.legal(position.engine.decider)
    assert changed > 100


def test_the_playout_policy_does_not_read_hidden_orders():
    for _, position in random_positions(range(60)):
        other = position.copy()
        other.redeal(deal_from_seed(99))
        assert other.engine.ratings() == position.engine.ratings()


def test_search_buys_and_uses_support_cards():
    _, actions = play("search", 2, 0)
    assert Buy("double-bonus") in actions
    assert any(isinstance(action, Repeat) for action in actions)


def test_search_buys_a_card_that_the_rules_of_thumb_pass_over():
    """With three empty cards left, the cartographer wins a turn sooner."""
    setup = {
        "row": [{"card": card, "gems": []} for card in (4, 19, 22)],
        "deck": [30],
        "map": [card for card in range(1, 30) if card not in (4, 19, 22)],
        "market": ["thief", "cartographer", "jeweller"],
        "seats": [{"money": 18, "support": ["double-bonus"]}],
    }
    table, position = start(2, {"max_rounds": 1}, setup, deal_from_seed(0))
    position.act(0, Repeat(13), 0)
    assert choice("greedy", table, position) != Buy("cartographer")
    assert choice("search", table, position) == Buy("cartographer")


def test_bots_end_a_match_in_which_nothing_can_be_afforded():
    options = {"max_rounds": 10_000, "prices": {"double-bonus": 1000, "doppelganger": 1000}}
    result, _ = play("greedy", 4, 0, options)
    assert result.sheet["turns"] < 1000
