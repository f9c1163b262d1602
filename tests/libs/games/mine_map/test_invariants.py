"""Random matches, checked in C after every action by `broken_invariant` in checks.pyx."""

import pytest
from msgspec.structs import replace

from matchlog.core import InputError
from matchlog.core.game import deal_from_seed
from matchlog.games.mine_map import GAME, Pending
from tests.libs.games.mine_map.tables import start, varied_match

TABLES, MATCHES_A_TABLE = 1000, 100
DEAL = deal_from_seed(1)


def test_a_hundred_thousand_matches_keep_the_invariants_and_end():
    for seed in range(TABLES):
        _, position = start(*varied_match(seed))
        assert position.engine.random_playouts(MATCHES_A_TABLE, seed, checked=True) > 0


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda view: {"bag": view.bag | {"ruby": 0}}, "gems do not add up"),
        (lambda view: {"deck": view.deck[1:]}, "map cards do not add up"),
        (lambda view: {"deck": (view.deck[1], *view.deck[1:])}, "map cards do not add up"),
        (lambda view: {"pinned": view.market[:1]}, "support cards do not add up"),
        (lambda view: {"pending": (Pending(view.deck[0], 0),)}, "pending bonuses"),
        (lambda view: {"pending": (Pending("place-one", 0),) * 32}, "32 is not from 0 to 31"),
        (lambda view: {"seats": (replace(view.seats[0], money=-1),) * 2}, "-1 is not from 0"),
        (lambda view: {"active": 2}, "2 is not from 0 to 1"),
        (lambda view: {"phase": "lunch"}, "nothing is called 'lunch'"),
        (lambda view: {"phase": "between-turns", "question": "?"}, "no position gives it"),
    ],
)
def test_the_checks_notice_an_impossible_position(change, problem):
    table, position = start(2, {}, {}, DEAL)
    view = position.view(0)
    with pytest.raises(InputError, match=problem):
        GAME.sample(table, replace(view, **change(view)), DEAL)


def test_a_long_chain_fits_and_unwinds():
    setup = {
        "row": [
            {"card": 5, "gems": ["ruby"]},
            {"card": 8, "gems": ["ruby"]},
            {"card": 7, "gems": ["ruby"]},
            {"card": 2, "gems": ["ruby", "ruby"]},
        ],
        "deck": [27, 14],
        "map": [1, 18, 20],
        "market": ["double-bonus", "thief", "interest"],
        "seats": [
            {
                "gems": ["ruby", "amethyst", "diamond", "aquamarine"],
                "support": ["wild-card", "jeweller"],
            }
        ],
    }
    _, position = start(1, {}, setup, DEAL)
    chains = []
    for action in [
        "dig 5 ruby",
        *("choose card 8", "choose card 2"),  # 5 places 8, which places 7
        *("choose double-bonus", "repeat 20"),  # 20 places 27
        "choose wild-card",  # 27 places 14
        *("choose card 23", "choose card 18"),  # 18 places 30, which places 13
    ]:
        assert isinstance(position.act(0, GAME.parse(action), 0), list), action
        chains.append([pending.source for pending in position.view(0).pending])
    assert chains[-2:] == [["place-one", 5, 8, 7, 20, 27, 14, 23], []]
    assert position.state()["map"] == [1, 5, 7, 8, 13, 14, 18, 20, 23, 27, 30]
