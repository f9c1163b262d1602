"""Measures the figures of the rules page: `python -m tests.libs.games.magic_maze.rates`."""

import argparse
from random import Random
from statistics import mean

from matchlog.core.game import deal_from_seed
from matchlog.core.selfplay import self_play
from matchlog.games.magic_maze.tile_faces import CELLS, DOORS
from matchlog.games.magic_maze.tileset import read_tiles
from tests.libs.games.magic_maze.playing import SCENARIOS, deal, planners

NEXT_SLOT = ((0, -1), (1, 0), (0, 1), (-1, 0))


def planner_sheets(scenario, deals, players=4, pace_ms=1000):
    """The score sheet of a team of planners on each of the deals 0, 1, 2, …"""
    for seed in range(deals):
        table, position = deal(seed, players, scenario=scenario)
        for _ in self_play(table, position, planners(table, seed), pace_ms):
            pass
        yield position.view(None).sheet


def walls_itself_in(scenario, seed):
    """Whether a team that opens doors at random runs out of them before all items and exits lie.

    Every cell of the project's tiles can be reached by every hero, so only the doors matter.
    """
    table, position = deal(seed, scenario=scenario)
    faces, random = read_tiles(table.options.tiles), Random(deal_from_seed(seed))
    deck = [faces[tile] for tile in position.state()["deck"]]
    laid = {(0, 0): faces["1" + table.options.scenario.side]}
    while any(CELLS[code][0] in ("item", "exit") for face in deck for code in face.cells):
        doors = [
            (slot, side)
            for (x, y), face in laid.items()
            for side, (dx, dy) in enumerate(NEXT_SLOT)
            if face.feature(DOORS[side]) == "explore" and (slot := (x + dx, y + dy)) not in laid
        ]
        if not doors:
            return True
        slot, side = random.choice(doors)
        laid[slot] = deck.pop(0).turned(side)
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", type=int, nargs="*", default=SCENARIOS)
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--players", type=int, default=4)
    parser.add_argument("--pace-ms", type=int, default=1000)
    parser.add_argument("--walls", action="store_true", help="count walled-in deals instead")
    given = parser.parse_args()
    for scenario in given.scenarios:
        if given.walls:
            walled = sum(walls_itself_in(scenario, seed) for seed in range(given.deals))
            print(f"scenario {scenario}: {walled} of {given.deals} walled in", flush=True)
            continue
        sheets = planner_sheets(scenario, given.deals, given.players, given.pace_ms)
        wins = [sheet for sheet in sheets if sheet.won]
        line = f"scenario {scenario}: won {len(wins)} of {given.deals}"
        if wins:
            seconds, flips = mean(win.time_ms for win in wins) / 1000, mean(w.flips for w in wins)
            line += f", in {seconds:.0f} s with {flips:.1f} flips"
        print(line, flush=True)


if __name__ == "__main__":
    main()
