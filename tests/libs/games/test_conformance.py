from matchlog.testing import GameConformance


class TestVolt(GameConformance):
    game_name = "volt"
    tables = ((2, {}), (3, {"points_to_win": 5}), (4, {}), (2, {"program_seconds": 0}))


class TestMagicMaze(GameConformance):
    game_name = "magic-maze"
    tables = (
        (1, {}),
        (2, {"scenario": 3}),
        (3, {"scenario": 5}),
        (4, {"scenario": 11}),
        (5, {"scenario": 13}),
        (8, {"scenario": 17}),
        (9, {"scenario": 9}),
    )


class TestMineMap(GameConformance):
    game_name = "mine-map"
    tables = ((1, {}), (2, {"turn_seconds": 20}), (3, {"refill": "one"}), (4, {}))
