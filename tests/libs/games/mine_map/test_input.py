"""Bad notation, options and set-ups are refused in words that name the cause."""

import pytest

from matchlog.core import InputError, NotationError, open_table
from matchlog.core.game import deal_from_seed
from matchlog.games.mine_map import GAME
from tests.libs.games.mine_map.tables import start


@pytest.mark.parametrize("example", GAME.notation)
def test_notation_ignores_case_and_spacing(example):
    untidy = f"  {example.upper().replace(', ', ' ,').replace(' ', '   ')}\t"
    assert str(GAME.parse(untidy)) == example


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "unknown action"),
        ("refesh", "did you mean refresh"),
        ("refresh now", "write it like `refresh`"),
        ("dig 12", "`dig 12 ruby`"),
        ("dig 12 ruby,", "`dig 12 ruby, 7 ruby`"),
        ("dig 31 ruby", "from 1 to 30"),
        (f"dig {'9' * 5000} ruby", "from 1 to 30"),
        ("dig ruby 12", "whole number"),
        ("sell rubby", "did you mean ruby"),
        ("sell ruby ruby", "`sell ruby, diamond`"),
        ("buy pickaxe", "did you mean super-pickaxe"),
        ("choose", "`choose seat 1`"),
        ("choose 12", "`choose card 12`"),
        ("choose seat -1", "from 0 to 3"),
        ("choose split 11 -1", "from 0 to 15"),
        ("choose split 1 2 3 4 0", "`choose split 4 6`"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_notation_teaches_the_form(text, words):
    with pytest.raises(NotationError, match=words):
        GAME.parse(text)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"refill": "two"}, "refill: unknown value"),
        ({"max_rounds": 0}, "max_rounds"),
        ({"turn_seconds": 10**15}, "turn_seconds"),
        ({"prices": {"theif": 3}}, "did you mean thief"),
        ({"prices": {"ruby": -1}}, "ruby must be from 0 to 1000"),
        ({"prices": {"ruby": 1.5}}, "whole number"),
        ({"without": ["ruby"]}, "unknown support card 'ruby'"),
        ({"without": "thief"}, "expected a list"),
    ],
)
def test_bad_options(options, words):
    with pytest.raises(InputError, match=words):
        open_table(GAME, 2, options)


@pytest.mark.parametrize(
    ("setup", "words"),
    [
        ({"rows": []}, "did you mean row"),
        ({"row": [{"card": card} for card in range(1, 6)]}, "5 entries, but room for 4"),
        ({"row": [{"card": 1, "gem": []}]}, "unknown key"),
        ({"deck": [31]}, "<= 30"),
        ({"deck": [3], "map": [3]}, "3 is named more than once"),
        ({"map": list(range(1, 27))}, "deck must not be empty"),
        ({"market": ["peddler"], "seats": [{"support": ["peddler"]}]}, "peddler is named more"),
        ({"market": ["thief"]}, "thief is left out"),
        ({"bag": ["ruby"] * 9, "seats": [{"gems": ["ruby"] * 7}]}, "ruby is named 16 times"),
        ({"bag": ["opal"]}, "unknown gem 'opal'"),
        ({"seats": [{}, {}, {}]}, "3 entries, but room for 2"),
        ({"seats": [{"money": -1}]}, "money"),
    ],
)
def test_impossible_setups(setup, words):
    with pytest.raises(InputError, match=words):
        start(2, {"without": ["thief"]}, setup, deal_from_seed(0))
