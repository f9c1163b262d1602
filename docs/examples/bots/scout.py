from random import Random

from matchlog.core import Sight
from matchlog.games.volt import Action, Die, Program, View

MOVES = [Die("move", way, steps) for way in "NESW" for steps in range(1, 7)]


class Scout:
    """Tries a hundred pairs of moves in its head, and plays the one that scores best."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)

    def __call__(self, sight: Sight[View, Action]) -> Action:
        if sight.view.phase == "place":
            return self.random.choice(sight.legal)
        pairs = (self.random.sample(MOVES, 2) for _ in range(100))
        programs = [Program(((first,), (second,), ())) for first, second in pairs]
        return max(programs, key=lambda program: self.outcome(sight, program))

    def outcome(self, sight: Sight[View, Action], program: Program) -> tuple[int, bool]:
        world = sight.sample(self.random.getrandbits(64))
        world.act(sight.seat, program, sight.now_ms)
        for rival, seen in enumerate(sight.view.seats):
            if rival != sight.seat and not seen.locked:
                world.act(rival, Program(((), (), ())), sight.now_ms)
        robot = world.view(sight.seat).seats[sight.seat]
        return robot.points, robot.at is not None
