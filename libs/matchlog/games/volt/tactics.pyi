from collections.abc import Sequence

from matchlog.games.volt.engine import Engine
from matchlog.games.volt.notation import Panels

def score_plans(
    engine: Engine, seat: int, plans: Sequence[int], guesses: Sequence[Sequence[int]]
) -> list[int]: ...
def best_reply(engine: Engine, seat: int, guesses: Sequence[Sequence[int]], seed: int) -> int: ...
def panels_of(plan: int) -> Panels: ...
