"""Writes scripts/win-NN.toml again: `python -m tests.libs.games.magic_maze.record_wins`.

Run it after a change to the project's tiles, which the recorded moves depend on.
"""

from itertools import count

from matchlog.core.selfplay import self_play
from tests.libs.games.magic_maze.playing import HERE, SCENARIOS, deal, planners

SCRIPT = '''\
# Four planner bots win scenario {scenario} on the project's tiles, at one action a second.
game = "magic-maze"
players = 4
seed = {seed}
actions = """
{actions}"""

[options]
scenario = {scenario}

# expect result.won = true
'''


def first_win(scenario):
    for seed in count(1):
        table, position = deal(seed, scenario=scenario)
        steps = list(self_play(table, position, planners(table, seed)))
        if position.result.won:
            break
    actions = "".join(f"@{step.now_ms} {step.seat}: {step.action}\n" for step in steps)
    return SCRIPT.format(scenario=scenario, seed=seed, actions=actions)


if __name__ == "__main__":
    for scenario in SCENARIOS:
        path = HERE / "scripts" / f"win-{scenario:02}.toml"
        path.write_text(first_win(scenario), encoding="utf-8")
