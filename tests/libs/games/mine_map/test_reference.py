"""The compiled core and the naive model agree on every state, legal list and verdict."""

from random import Random

import pytest

from matchlog.core import Refusal
from matchlog.games.mine_map import GAME
from tests.libs.games.mine_map.reference import KINDS, SUPPORT, Match, tidy
from tests.libs.games.mine_map.tables import start, varied_match

BATCHES, MATCHES_A_BATCH = 8, 125


def plausible_action(match, random):
    """An action that is well formed, and often nearly legal."""

    def card():
        return random.choice([*match.row(), random.randint(1, 30)])

    def pick():
        return f"{card()} {random.choice(KINDS)}{random.choice(['', '', ' sell'])}"

    gem, support = random.choice(KINDS), random.choice([*match.market(), *SUPPORT])
    shares = " ".join(str(random.randint(0, 10)) for _ in range(random.randint(1, 3)))
    return random.choice([
        f"dig {pick()}", f"dig {pick()}, {pick()}", f"destroy {card()} {gem}", f"sell {gem}",
        f"sell {gem}, {random.choice(KINDS)}", f"buy {support}", "refresh", "withdraw", "pilfer",
        f"repeat {random.randint(1, 30)}", f"shift {card()} {gem} {card()}", "skip",
        f"choose seat {random.randrange(4)}", f"choose card {card()}", f"choose {support}",
        f"choose card {card()} {gem}", f"choose split {shares}",
    ])  # fmt: skip


def assert_same(position, match):
    state, expected = position.state(), match.state()
    assert {key: state[key] for key in expected} == expected
    for seat in range(len(match.players)):
        assert sorted(tidy(str(action)) for action in position.legal(seat)) == match.legal(seat)
    assert position.deadline_ms == match.deadline
    assert (position.result and position.result.sheet) == match.result


def compare(seed):
    random = Random(seed)
    players, options, setup, deal = varied_match(seed)
    _, position = start(players, options, setup, deal)
    match = Match(players, deal, options, setup["seats"], setup["map"])
    now = 0
    assert_same(position, match)
    while match.result is None:
        now += 1
        if match.deadline and random.random() < 0.15:
            now = match.deadline
            match.expire()
            position.expire()
        else:
            seat, action = match.decider, random.choice(match.legal(match.decider))
            if random.random() < 0.3:
                seat = random.choice([seat, seat, random.randrange(players)])
                action = plausible_action(match, random)
            outcome = position.act(seat, GAME.parse(action), now)
            assert match.act(seat, action, now) != isinstance(outcome, Refusal), (action, outcome)
            assert outcome
            assert outcome != Refusal("no-such-action"), "a refusal must give its reason"
        assert_same(position, match)


@pytest.mark.parametrize("batch", range(BATCHES))
def test_core_agrees_with_the_reference(batch):
    for seed in range(batch * MATCHES_A_BATCH, (batch + 1) * MATCHES_A_BATCH):
        try:
            compare(seed)
        except AssertionError as error:
            error.add_note(f"seed {seed}")
            raise
