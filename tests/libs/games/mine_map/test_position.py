"""Sampling, hidden orders, the option `without`, words, and the engine's integer interface."""

import re

import pytest
from rich.console import Console

from matchlog.core import Refusal
from matchlog.core.game import deal_from_seed
from matchlog.games.mine_map import GAME, Buy, ChooseSplit, Dig, Pick, Sell
from matchlog.games.mine_map.cards import SOURCES, SUPPORT_NAMES
from matchlog.games.mine_map.notation import from_code, to_code
from tests.libs.games.mine_map.tables import random_positions, start
from tests.support.harness import ROOT

DEAL = deal_from_seed(5)
RULES_PAGE = ROOT / "docs/games/mine-map.md"


def test_a_sample_can_be_taken_anywhere_in_a_chain():
    deepest = 0
    for table, position in random_positions(range(150)):
        view = position.view(0)
        sample = GAME.sample(table, view, DEAL)
        assert sample.view(0) == view
        assert sample.engine.legal() == position.engine.legal()
        deepest = max(deepest, len(view.pending))
    assert deepest >= 4


def test_every_question_and_every_legal_action_has_words():
    asked = set()
    for _, position in random_positions(range(400)):
        view = position.view(None)
        assert bool(view.question) == bool(view.pending)
        legal = position.legal(view.decider or 0)[:20]
        words = [GAME.explain(view, action) for action in legal]
        assert len(set(words)) == len(legal), "each action must read differently"
        assert not any(re.search(r"^$|None|[{}]|  ", text) for text in words), words
        asked |= {(pending.source, pending.stage) for pending in view.pending[-1:]}
    assert asked == {
        (source, stage) for source, card in SOURCES.items() for stage in range(len(card.questions))
    }


def test_a_question_names_what_was_chosen_before():
    setup = {"row": [{"card": 5, "gems": []}, {"card": 1, "gems": ["ruby", "diamond"]}]}
    _, position = start(2, {}, setup, DEAL)
    for text in ("refresh", "choose card 1"):
        position.act(0, GAME.parse(text), 0)
    assert position.view(1).question == "Bonus 5: Where does the diamond of card 1 go?"


def test_each_rule_is_a_heading_of_the_rules_page():
    headings = set(re.findall(r"^#+ (.*)$", RULES_PAGE.read_text(encoding="utf-8"), re.MULTILINE))
    phrases = [*GAME.phrasebook.effects.values(), *GAME.phrasebook.refusals.values()]
    assert {phrase.rule for phrase in phrases} <= headings


def test_the_drawing_shows_the_question_and_names_as_they_are():
    setup = {"row": [{"card": 3, "gems": []}, {"card": 1, "gems": ["ruby", "ruby"]}]}
    _, position = start(2, {}, setup, DEAL)
    position.act(0, GAME.parse("refresh"), 0)
    console = Console(width=80, color_system=None)
    with console.capture() as capture:
        console.print(GAME.draw(position.view(0), ["[bold]Ada", ""]))
    for words in ("[ 3]", "( 1)", "2 ruby", "[bold]Ada decides. Bonus 3: Who gains 6?", "seat 1"):
        assert words in capture.get()


@pytest.mark.parametrize("left_out", SUPPORT_NAMES)
def test_leaving_a_card_out_changes_nothing_else_in_the_deal(left_out):
    setup = {"map": [7, 11, 14, 15, 23, 24, 27]}  # These bonuses would depend on the market.
    _, full = start(3, {}, setup, DEAL)
    _, fewer = start(3, {"without": [left_out]}, setup, DEAL)
    order, other_order = (p.state()["market"] + p.state()["support_deck"] for p in (full, fewer))
    assert other_order == [name for name in order if name != left_out]
    for _ in range(40):
        assert all(full.state()[key] == fewer.state()[key] for key in ("row", "deck", "bag"))
        seat = full.engine.decider
        full.act(seat, full.legal(seat)[0], 0)
        fewer.act(seat, fewer.legal(seat)[0], 0)
    assert len(full.state()["map"]) >= len(setup["map"]) + 5


def test_a_redeal_keeps_the_cards_that_were_seen_to_go_under():
    _, position = start(1, {}, {}, DEAL)
    seen = position.state()["market"]
    position.act(0, GAME.parse("refresh"), 0)
    before = position.state()
    position.redeal(deal_from_seed(6))
    after = position.state()
    assert after["support_deck"][-3:] == seen
    assert after["support_deck"] != before["support_deck"]
    assert after["deck"] != before["deck"]


def test_gems_come_out_of_the_bag_in_proportion():
    seats = [{"gems": ["ruby"] * 12 + ["amethyst"] * 15 + ["diamond"] * 15 + ["aquamarine"] * 6}]
    rows = [start(1, {}, {"seats": seats}, deal_from_seed(n))[1].view(0).row for n in range(2000)]
    rubies = sum(row[0].gems == ("ruby",) for row in rows)
    assert 440 < rubies < 560  # 3 of 12 gems: 500, with a standard deviation of 19


def test_time_called_scores_the_map_as_it_stands():
    _, position = start(2, {"turn_seconds": 5}, {"map": [1, 2, 3]}, DEAL)
    position.shift_deadline(2000)
    assert position.deadline_ms == 7000
    position.call_time(100)
    assert (position.result.scores, position.result.rank) == ((3, 3), (3, -1))
    assert (position.result.won, position.deadline_ms, position.legal(0)) == (False, None, [])


def test_integers_and_actions_convert_both_ways():
    codes = {
        code for _, position in random_positions(range(60)) for code in position.engine.legal()
    }
    assert len({type(from_code(code)) for code in codes}) == 15
    assert all(to_code(GAME.parse(str(from_code(code)))) == code for code in codes)


@pytest.mark.parametrize(
    "action",
    [
        Buy("dragon"),
        Dig(()),
        Dig((Pick(76, "ruby"),)),
        Dig((Pick(-1, "ruby"),)),
        Dig((Pick(12, "ruby"), Pick(0, "ruby"))),
        Dig((Pick(12, "ruby"),) * 3),
        Sell(()),
        ChooseSplit((10**30,)),
    ],
    ids=repr,
)
def test_an_impossible_action_made_in_code_is_refused(action):
    setup = {"row": [{"card": 12, "gems": ["ruby"]}], "seats": [{"gems": ["ruby"]}]}
    _, position = start(1, {}, setup, DEAL)
    before = position.encode()
    assert isinstance(position.act(0, action, 0), Refusal)
    assert position.encode() == before


def test_any_integer_is_either_legal_or_refused_with_words():
    _, position = start(2, {}, {"seats": [{"support": list(SUPPORT_NAMES[:-2])}]}, DEAL)
    for code in range(-50, 1 << 28, 20_011):
        outcome = position.engine.copy().act(0, code, 0)
        if isinstance(outcome, Refusal):
            assert GAME.phrasebook.words(outcome)
    with pytest.raises(ValueError, match="not a legal action"):
        position.engine.apply(-1)
