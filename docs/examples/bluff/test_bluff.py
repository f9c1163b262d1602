from matchlog.testing import GameConformance


class TestBluff(GameConformance):
    game_name = "bluff"
    tables = ((2, {}), (3, {"turn_seconds": 10}), (4, {}))
