import pytest

from matchlog.core import find_game
from matchlog.simulation.lineup import Lineup


@pytest.mark.parametrize(
    ("settings", "first_deal", "second_deal"),
    [
        ("", "search search search", "search search search"),
        ("Greedy", "greedy greedy greedy", "greedy greedy greedy"),
        ("my:Bot", "my:Bot search search", "search my:Bot search"),
        ("random my:Bot", "random my:Bot random", "random random my:Bot"),
        ("search random", "search random random", "random search random"),
        ("all=my:Bot", "my:Bot my:Bot my:Bot", "my:Bot my:Bot my:Bot"),
        ("1=random my:Bot all=greedy", "my:Bot random greedy", "greedy random my:Bot"),
    ],
)
def test_who_sits_where(settings, first_deal, second_deal):
    lineup = Lineup.read(find_game("volt"), settings.split())
    assert [" ".join(lineup.seated(3, deal)) for deal in (0, 1)] == [first_deal, second_deal]
