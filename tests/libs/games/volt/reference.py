"""Volt in the plainest Python, written from the rules, for the compiled core to be compared with.

A die is (kind, direction, value), and a program is three lists of dice. Methods that stand for
actions return whether they were accepted.
"""

from dataclasses import dataclass, field

from matchlog.core import Chance

ARENA = """
. . S S . S S . .
. . . . . . . . .
S . O . 1 . O . S
S . . 5 . . . . S
. . 4 . O . 2 . .
S . . . . 6 . . S
S . O . 3 . O . S
. . . . . . . . .
. . S S . S S . .
"""
SEATING = {
    2: ["south", "north"],
    3: ["south", "west", "north"],
    4: ["south", "west", "north", "east"],
}
COMPASS = {
    "N": (0, -1),
    "NE": (1, -1),
    "E": (1, 0),
    "SE": (1, 1),
    "S": (0, 1),
    "SW": (-1, 1),
    "W": (-1, 0),
    "NW": (-1, -1),
}
STRAIGHT = ["N", "E", "S", "W"]


def no_program():
    return [[], [], []]


@dataclass(eq=False)
class Player:
    side: str
    number: int | None
    at: tuple[int, int] | None
    damage: int
    points: int
    previous_number: int | None = None
    locked: bool = False
    program: list = field(default_factory=no_program)
    last_program: list = field(default_factory=no_program)


class Match:
    def __init__(self, players, deal, options=None, setup=None):
        options, setup = options or {}, setup or {}
        self.points_to_win = options.get("points_to_win", 3)
        self.max_rounds = options.get("max_rounds", 50)
        self.seconds = {
            "place": options.get("place_seconds", 20),
            "program": options.get("program_seconds", 60),
        }
        self.grid = [line.split() for line in options.get("board", ARENA).strip().splitlines()]

        self.tokens = list(setup.get("tokens", []))
        rest = sorted([1, 2, 3, 4, 5, 6] * 3)
        for token in self.tokens + setup.get("supply", []):
            rest.remove(token)
        self.supply = setup.get("supply", []) + Chance(deal, 0).shuffled(rest)

        seats = setup.get("seats", [{}] * players)
        given = [seat.get("number") for seat in seats]
        spare = Chance(deal, 1).shuffled(n for n in range(1, players + 1) if n not in given)
        self.players = [
            Player(
                side,
                seat["number"] if "number" in seat else spare.pop(0),
                tuple(seat["at"]) if "at" in seat else None,
                seat.get("damage", 0),
                seat.get("points", 0),
            )
            for side, seat in zip(SEATING[players], seats, strict=True)
        ]
        self.resigners = []
        self.round = 0
        self.dice_run = 0
        self.prepare(0)

    # Looking things up

    def spaces(self):
        return {(x, y): mark for y, row in enumerate(self.grid) for x, mark in enumerate(row)}

    def mark(self, space):
        x, y = space
        return self.grid[y][x] if 0 <= y < len(self.grid) and 0 <= x < len(self.grid[0]) else "wall"

    def robot_on(self, space):
        return next((player for player in self.players if player.at == space), None)

    def playing(self):
        return [player for player in self.players if player not in self.resigners]

    def by_number(self):
        return sorted(self.playing(), key=lambda player: player.number)

    def placer(self):
        if self.phase != "place":
            return None
        return next(player for player in self.by_number() if player.at is None)

    def free_starts(self, player):
        def on_own_edge(x, y):
            return {
                "north": y == 0,
                "south": y == len(self.grid) - 1,
                "west": x == 0,
                "east": x == len(self.grid[0]) - 1,
            }[player.side]

        return [
            space
            for space, mark in self.spaces().items()
            if mark == "S" and on_own_edge(*space) and not self.robot_on(space)
        ]

    def free_numbers(self):
        taken = [player.number for player in self.players]
        return [number for number in range(1, len(self.players) + 1) if number not in taken]

    def may_program(self, player):
        return self.phase == "program" and player in self.playing() and not player.locked

    def legal(self, seat):
        player = self.players[seat]
        if player is self.placer():
            return [f"place {x},{y}" for x, y in self.free_starts(player)]
        return ["program -, -, -"] if self.may_program(player) else []

    def places(self):
        if self.phase != "over":
            return None
        return [
            len(self.players) - self.resigners.index(player)
            if player in self.resigners
            else 1 + sum(other.points > player.points for other in self.playing())
            for player in self.players
        ]

    # Actions and clocks

    def place(self, seat, space, now):
        player = self.players[seat]
        if player is not self.placer() or space not in self.free_starts(player):
            return False
        player.at = space
        self.next_placement(now)
        return True

    def draft(self, seat, program):
        dice = [die for panel in program for die in panel]
        kinds = [kind for kind, _, _ in dice]
        if (
            not self.may_program(self.players[seat])
            or len(program) != 3
            or kinds.count("move") > 2
            or kinds.count("fire") > 2
            or any(not 1 <= value <= 6 for _, _, value in dice)
        ):
            return False
        self.players[seat].program = program
        return True

    def lock(self, seat, program, take, now):
        if take is not None and take not in self.free_numbers():
            return False
        if not self.draft(seat, program):
            return False
        self.players[seat].number = take or min(self.free_numbers())
        self.players[seat].locked = True
        self.run_when_ready(now)
        return True

    def resign(self, seat, now):
        player = self.players[seat]
        if self.phase == "over" or player in self.resigners:
            return False
        was_placing = player is self.placer()
        self.resigners.append(player)
        player.at, player.number, player.locked = None, None, False
        player.program, player.last_program = no_program(), no_program()
        if len(self.playing()) == 1:
            self.end()
        elif was_placing:
            self.next_placement(now)
        elif self.phase == "program":
            self.run_when_ready(now)
        return True

    def time_out(self):
        if self.phase == "place":
            player = self.placer()
            player.at = min(self.free_starts(player), key=lambda space: (space[1], space[0]))
            self.next_placement(self.deadline)
            return
        for player in sorted(self.playing(), key=lambda player: player.previous_number):
            if not player.locked:
                player.number, player.locked = min(self.free_numbers()), True
        self.run_when_ready(self.deadline)

    def end(self):
        self.phase, self.deadline = "over", None

    # A round

    def open_phase(self, phase, now):
        self.phase = phase
        self.deadline = now + 1000 * self.seconds[phase] if self.seconds[phase] else None

    def prepare(self, now):
        self.round += 1
        if len(self.tokens) != 3 and self.supply:
            self.tokens.append(self.supply.pop(0))
        for player in self.playing():
            if player.at is None:
                player.damage = 0
        self.next_placement(now)

    def next_placement(self, now):
        if any(player.at is None for player in self.playing()):
            self.open_phase("place", now)
            return
        for player in self.players:
            player.previous_number, player.number = player.number, None
        self.open_phase("program", now)

    def run_when_ready(self, now):
        if not all(player.locked for player in self.playing()):
            return
        for player in self.playing():
            player.last_program = [self.error_check(panel) for panel in player.program]
            player.program, player.locked = no_program(), False
        for panel in range(3):
            self.run_panel(panel)
        for player in self.by_number():
            if self.phase != "over" and player.at:
                taken = [token for token in self.tokens if str(token) == self.mark(player.at)]
                self.tokens = [token for token in self.tokens if token not in taken]
                self.gain(player, len(taken))
        if self.round == self.max_rounds:
            self.end()
        if self.phase != "over":
            self.prepare(now)

    def error_check(self, panel):
        diagonal = any(kind == "move" and way not in STRAIGHT for kind, way, _ in panel)
        return [] if len(panel) > 1 or diagonal else panel

    def run_panel(self, panel):
        dice = [
            (value, kind != "move", player.number, player, kind, way)
            for player in self.playing()
            for kind, way, value in player.last_program[panel]
        ]
        for value, _, _, player, kind, way in sorted(dice):
            if self.phase == "over" or player.at is None:
                continue
            self.dice_run += 1
            if kind == "fire":
                self.fire(player, way)
                continue
            for _ in range(value):
                if self.phase == "over" or player.at is None or not self.step(player, way):
                    break

    def ahead(self, space, way):
        return space[0] + COMPASS[way][0], space[1] + COMPASS[way][1]

    def step(self, mover, way):
        line = [mover]
        while self.robot_on(self.ahead(line[-1].at, way)):
            line.append(self.robot_on(self.ahead(line[-1].at, way)))
        if self.mark(self.ahead(line[-1].at, way)) == "wall":
            return False
        for player in line:
            player.at = self.ahead(player.at, way)
        for player in line:
            if self.mark(player.at) == "O":
                self.destroy(player, mover)
        return True

    def fire(self, shooter, way):
        space = self.ahead(shooter.at, way)
        while self.mark(space) != "wall" and not self.robot_on(space):
            space = self.ahead(space, way)
        if target := self.robot_on(space):
            target.damage += 1
            if target.damage == 3:
                self.destroy(target, shooter)

    def destroy(self, victim, culprit):
        victim.at = None
        if culprit is not victim:
            self.supply = self.supply[1:]
            self.gain(culprit, 1)

    def gain(self, player, points):
        player.points += points
        if player.points >= self.points_to_win:
            self.end()
