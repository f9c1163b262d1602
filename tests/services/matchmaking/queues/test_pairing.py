from itertools import combinations
from random import Random

import pytest

from matchlog_services.matchmaking.queues.pairing import Party, find_table, window


def codes(parties, seats):
    return "".join(sorted(party.code for party in find_table(parties, seats)))


@pytest.mark.parametrize(("waited_ms", "points"), [(-5, 100), (0, 100), (1500, 115), (60_000, 700)])
def test_the_window_widens(waited_ms, points):
    assert window(waited_ms) == points


def test_distant_players_meet_once_both_windows_reach():
    def after(veteran_ms, newcomer_ms):
        parties = [Party("a", skill=1400, waited_ms=veteran_ms)]
        return codes([*parties, Party("b", skill=1000, waited_ms=newcomer_ms)], 2)

    assert after(600_000, 29_000) == ""
    assert after(30_000, 30_000) == "ab"


def test_the_requeued_go_first_and_then_the_longest_waiting():
    parties = [Party("a", waited_ms=8), Party("b", waited_ms=9), Party("c", requeued=True)]
    assert codes(parties, 2) == "bc"


def test_one_who_suits_nobody_holds_nobody_up():
    assert codes([Party("a", skill=900, waited_ms=9), Party("b"), Party("c")], 2) == "bc"


def test_a_party_is_never_split():
    parties = [Party("a", 3, waited_ms=9), Party("b", 2), Party("c", 2)]
    assert codes(parties, 4) == "bc"
    assert codes([*parties, Party("d")], 4) == "ad"


def test_only_those_who_accept_bots_sit_with_one():
    bot = Party("a", has_bot=True, accepts_bots=True)
    filling = Party("b", wants_house_bots=True, accepts_bots=True)
    assert codes([bot, Party("c")], 2) == ""
    assert codes([bot, Party("c", accepts_bots=True)], 2) == "ac"
    assert codes([filling, Party("c"), Party("d", accepts_bots=True)], 4) == "bd"


def test_with_wide_windows_a_table_is_found_whenever_there_is_one():
    def fits(group, seats):
        bots_welcome = all(one.accepts_bots for one in group)
        full = sum(one.size for one in group) == seats
        return full and (bots_welcome or not any(one.has_bot for one in group))

    for seed in range(500):
        random = Random(seed)
        seats, parties = random.randint(2, 8), []
        for code in "abcdef"[: random.randint(1, 6)]:
            bot, waited_ms = random.random() < 0.3, random.randint(100_000, 200_000)
            size, skill = random.randint(1, seats), random.uniform(500, 1500)
            accepts = bot or random.random() < 0.5
            parties.append(Party(code, size, skill, waited_ms, has_bot=bot, accepts_bots=accepts))
        groups = (group for count in range(1, 7) for group in combinations(parties, count))
        found = find_table(parties, seats)
        assert fits(found, seats) if found else not any(fits(g, seats) for g in groups), seed
