"""The compiled core and the reference model play the same seeded matches, and must never differ."""

from collections import Counter
from random import Random

import pytest

from matchlog.core import NotationError, Refusal, open_table
from matchlog.games.volt import GAME
from tests.libs.games.volt import bench
from tests.libs.games.volt.reference import ARENA, COMPASS, STRAIGHT, Match

MATCHES_AT_EACH_SIZE = 1000


def odd_board(random):
    width, height = (random.choice([6, 6, 6, 7, 7, 8, 11, 16]) for _ in range(2))
    pits = random.choice([0, 0.1, 0.3])
    grid = {
        (x, y): "O" if random.random() < pits else random.choice("...W")
        for y in range(height)
        for x in range(width)
    }
    edges = [[(x, y) for x in range(1, width - 1)] for y in (0, height - 1)]
    edges += [[(x, y) for y in range(1, height - 1)] for x in (0, width - 1)]
    for edge in edges:
        grid |= dict.fromkeys(random.sample(edge, random.randint(4, len(edge))), "S")
    others = [space for space, mark in grid.items() if mark != "S"]
    grid |= zip(random.sample(others, 6), "123456", strict=True)
    return "".join(" ".join(grid[x, y] for x in range(width)) + "\n" for y in range(height))


def random_options(random):
    return {
        "board": odd_board(random) if random.random() < 0.7 else ARENA,
        "points_to_win": random.choice([1, 2, 3, 3, 5]),
        "max_rounds": random.choice([1, 3, 6, 12]),
        "program_seconds": random.choice([0, 2, 5, 60]),
        "place_seconds": random.choice([0, 1, 20]),
    }


def random_setup(random, players, options):
    """Robots huddle round a victory space, so that pushes, hits and tokens are common."""
    rows = [line.split() for line in options["board"].strip().splitlines()]
    floor = {(x, y): m for y, row in enumerate(rows) for x, m in enumerate(row) if m != "O"}
    pile = random.sample([1, 2, 3, 4, 5, 6] * 3, 18)
    cx, cy = next(space for space, mark in floor.items() if mark == str(pile[0]))
    near = sorted(floor, key=lambda space: abs(space[0] - cx) + abs(space[1] - cy))[:6]
    spaces, numbers = random.sample(near, players), random.sample(range(1, players + 1), players)
    seats = []
    for space, number in zip(spaces, numbers, strict=True):
        seat = {
            "at": list(space),
            "number": number,
            "damage": random.randrange(3),
            "points": random.randrange(options["points_to_win"]),
        }
        seats.append({key: value for key, value in seat.items() if random.random() < 0.85})
    laid = random.randrange(4)
    return {"tokens": pile[:laid], "supply": pile[laid : random.randrange(19)], "seats": seats}


def sloppy_program(random):
    if random.random() < 0.75:
        return bench.random_program(random)

    def die():
        way = random.choice(random.choice([STRAIGHT, list(COMPASS)]))
        return random.choice(["move", "fire"]), way, random.choice([0, 7, *[1, 2, 3, 4, 5, 6] * 4])

    panels = random.choice([2, 4, *[3] * 12])
    return [[die() for _ in range(random.choice([0, 0, 1, 1, 1, 2, 3]))] for _ in range(panels)]


def written(program):
    return ", ".join(" + ".join(f"{k} {w} {v}" for k, w, v in panel) or "-" for panel in program)


def state_of(model):
    placer = model.placer()
    return {
        "round": model.round,
        "phase": model.phase,
        "placing_seat": placer and model.players.index(placer),
        "deadline_ms": model.deadline,
        "tokens": sorted(model.tokens),
        "supply": model.supply,
        "seats": [
            {
                "side": player.side,
                "at": player.at and list(player.at),
                "damage": player.damage,
                "points": player.points,
                "number": player.number,
                "previous_number": player.previous_number,
                "locked": player.locked and model.phase == "program",
                "resigned": model.resigners.index(player) + 1 if player in model.resigners else 0,
                "program": written(player.program),
                "last_program": written(player.last_program),
            }
            for player in model.players
        ],
    }


class Twins:
    """One match, played in both."""

    def __init__(self, players, deal, options, setup):
        self.seats = range(players)
        self.model = Match(players, deal, options, setup)
        self.core, effects = GAME.start(open_table(GAME, players, options), deal, setup)
        self.seen = Counter()
        self.now = 0
        self.compare(effects)

    def compare(self, outcome):
        facts = [outcome] if isinstance(outcome, Refusal) else outcome
        self.seen.update(fact.code for fact in facts)
        assert self.core.state() == state_of(self.model)
        assert self.core.deadline_ms == self.model.deadline
        result, places = self.core.result, self.model.places()
        assert (result and result.sheet) == (places and {"places": places})
        for seat in self.seats:
            assert list(map(str, self.core.legal(seat))) == self.model.legal(seat)

    def judge(self, outcome, accepted):
        assert isinstance(outcome, Refusal) != accepted, outcome
        self.compare(outcome)

    def act(self, seat, text, accepted):
        try:
            outcome = self.core.act(seat, GAME.parse(text), self.now)
        except NotationError:
            outcome = Refusal("unparsable")
        self.judge(outcome, accepted)

    def wait(self, time_ms):
        self.now += time_ms
        while self.model.deadline is not None and self.model.deadline <= self.now:
            self.model.time_out()
            self.compare(self.core.expire())

    def play_anything(self, random):
        model, roll = self.model, random.random()
        awaited = [seat for seat in self.seats if model.legal(seat)]
        seat = random.choice(awaited if awaited and random.random() < 0.85 else self.seats)
        if roll < 0.012 and model.phase != "over":
            self.judge(self.core.resign(seat, self.now), model.resign(seat, self.now))
        elif roll < 0.014 and model.phase != "over":
            model.end()
            self.compare(self.core.call_time(self.now))
        elif roll < 0.03 and model.deadline is not None:
            model.deadline += 1500
            self.core.shift_deadline(1500)
        elif (model.phase == "place") == (random.random() < 0.93):
            self.place_somewhere(seat, random)
        else:
            self.send_panels(seat, random)

    def place_somewhere(self, seat, random):
        spaces = self.model.free_starts(self.model.players[seat])
        if random.random() < 0.25:
            robots = [player.at for player in self.model.players if player.at]
            spaces = [*robots, (random.randrange(20), random.randrange(20))]
        x, y = random.choice(spaces)
        self.act(seat, f"place {x},{y}", self.model.place(seat, (x, y), self.now))

    def send_panels(self, seat, random):
        program = sloppy_program(random)
        if random.random() < 0.2:
            self.act(seat, f"draft {written(program)}", self.model.draft(seat, program))
            return
        take = random.randrange(6) if random.random() < 0.3 else None
        text = f"program {written(program)}" + ("" if take is None else f" take {take}")
        self.act(seat, text, self.model.lock(seat, program, take, self.now))


@pytest.mark.parametrize("players", GAME.players)
def test_core_agrees_with_reference(players):
    seen = Counter()
    for seed in range(MATCHES_AT_EACH_SIZE):
        print(f"seed {seed}")
        random = Random(f"{players}/{seed}")
        options = random_options(random)
        setup = random_setup(random, players, options) if random.random() < 0.7 else {}
        twins = Twins(players, random.randbytes(32), options, setup)
        while twins.model.phase != "over":
            twins.wait(random.choice([0, 0, 1, 500, 999, 1000, 1000, 2000]))
            twins.play_anything(random)
        twins.play_anything(random)
        seen += twins.seen

    unreachable = {"has-resigned"} if players == 2 else set()
    every_code = GAME.phrasebook.effects.keys() | GAME.phrasebook.refusals.keys()
    assert every_code - seen.keys() == unreachable


def test_core_agrees_with_reference_on_an_empty_supply():
    board = "O S S S S O\n" + "S 1 2 3 4 S\nS 5 6 . . S\n" + "S . . . . S\n" * 2 + "O S S S S O\n"
    options = {"board": board, "points_to_win": 99, "max_rounds": 120, "program_seconds": 0}
    for seed in range(5):
        random = Random(seed)
        twins = Twins(4, random.randbytes(32), options, {})
        while twins.model.phase != "over":
            seat = random.randrange(4)
            if twins.model.phase == "place":
                twins.place_somewhere(seat, random)
            else:
                twins.send_panels(seat, random)
        assert twins.seen["token-laid"] + twins.seen["scored"] > 18
        assert twins.core.state()["supply"] == []


def test_playouts_in_c_are_seeded_and_as_long_as_the_reference_models():
    assert bench.core_playouts(50, 1) == bench.core_playouts(50, 1) != bench.core_playouts(50, 2)
    core, reference = bench.core_playouts(5000, 1) / 5000, bench.reference_playouts(100, 1) / 100
    assert reference == pytest.approx(core, rel=0.05)
