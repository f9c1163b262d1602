from random import Random

from matchlog.tournament.ratings import RatedResult, rate
from matchlog_services.matchmaking.ratings.ladder import Ladder


def test_results_corrections_and_voids_in_any_order_give_the_plain_fold():
    for seed in range(40):
        random = Random(seed)
        tables = [random.sample("abcdef", random.randint(2, 4)) for _ in range(12)]
        results = []
        for number in random.choices(range(12), k=25):
            people = tables[number] if random.random() < 0.85 else []
            results.append(RatedResult(str(number), people, [random.randint(1, 3) for _ in people]))
        ladder = Ladder()
        for sequence, result in random.sample(list(enumerate(results)), len(results)):
            ladder.count(result, sequence)
        final = {result.match_id: result for result in results}.values()
        assert ladder.ratings == rate(result for result in final if result.people), seed


def test_equal_points_share_a_rank():
    ladder = Ladder()
    ladder.count(RatedResult("1", "ab", [1, 2]), 1)
    assert ladder.ranks == {"a": 1, "b": 2}
    ladder.count(RatedResult("2", "dc", [1, 2]), 2)
    assert list(ladder.ranks.items()) == [("a", 1), ("d", 1), ("b", 3), ("c", 3)]
