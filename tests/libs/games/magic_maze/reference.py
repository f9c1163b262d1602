"""Magic Maze as its rules page tells it: plain Python, by coordinates, with no care for speed.

It shares nothing with the compiled core but the data files and the source of chance. Actions are
text in the notation, and a cell is (x, y, mall).
"""

import tomllib
from itertools import takewhile

from matchlog.core import Chance

COLOURS = ["yellow", "purple", "green", "orange"]
POWERS = ["north", "east", "south", "west", "vortex", "explore", "escalator"]
STEPS = {"N": (0, -1), "E": (1, 0), "S": (0, 1), "W": (-1, 0)}
POWER_OF = {"N": "north", "E": "east", "S": "south", "W": "west"}
# For each door cell: the direction, how the next tile's corner moves, and its quarter turns.
SIDES = {
    (2, 0): ("N", (1, -4), 0),
    (3, 2): ("E", (4, 1), 1),
    (1, 3): ("S", (-1, 4), 2),
    (0, 1): ("W", (-4, -1), 3),
}
FOUR = [["north"], ["west", "vortex"], ["south", "explore"], ["east", "escalator"]]
ACTION_TILES = {
    1: [POWERS],
    2: [["north", "east", "vortex"], ["south", "west", "explore", "escalator"]],
    3: [["north", "east"], ["west", "vortex"], ["south", "explore", "escalator"]],
    4: FOUR,
    5: [*FOUR, ["west"]],
    6: [*FOUR, ["west"], ["east"]],
    7: [*FOUR, ["west"], ["east"], ["south"]],
    8: [*FOUR, ["west"], ["east"], ["south"], ["north"]],
}


def written(cell):
    return ",".join(map(str, cell if cell[2] else cell[:2]))


def read_cell(text):
    return (*map(int, text.split(",")), 0)[:3]


def next_to(cell, direction):
    return cell[0] + STEPS[direction][0], cell[1] + STEPS[direction][1], cell[2]


class Tile:
    """A face as it lies."""

    def __init__(self, face, corner, turns):
        def place(x, y):
            for _ in range(turns):
                x, y = 3 - y, x
            return corner[0] + x, corner[1] + y, corner[2]

        lines = face["plan"].strip().split("\n")
        self.id, self.corner = face["id"], corner
        self.codes, self.between, self.escalators = {}, {}, {}
        for y in range(4):
            for x in range(4):
                self.codes[place(x, y)] = lines[2 * y + 1][3 * x + 1 : 3 * x + 3]
                east, south = lines[2 * y + 1][3 * x + 3], lines[2 * y + 2][3 * x + 1]
                self.between[frozenset([place(x, y), place(x + 1, y)])] = east
                self.between[frozenset([place(x, y), place(x, y + 1)])] = south
        for one, other in face.get("escalators", []):
            self.escalators[place(*one)] = place(*other)
            self.escalators[place(*other)] = place(*one)

    def side_of(self, cell):
        return SIDES[cell[0] - self.corner[0], cell[1] - self.corner[1]]

    def has_door(self, cell):
        return self.codes[cell] == "^^" or self.codes[cell][0] == "E"


def tile_at(tiles, cell):
    return next((tile for tile in tiles if cell in tile.codes), None)


def passage(tiles, cell, direction):
    """What lies between a cell and the next: "open", "orange" or "wall"."""
    beyond = next_to(cell, direction)
    here, there = tile_at(tiles, cell), tile_at(tiles, beyond)
    if there is None or there.codes[beyond] == "##":
        return "wall"
    if here is not there:
        joined = here.has_door(cell) and there.has_door(beyond)
        return "open" if joined and here.side_of(cell)[0] == direction else "wall"
    return {" ": "open", ":": "orange", "=": "orange"}.get(
        here.between[frozenset([cell, beyond])], "wall"
    )


class Match:
    def __init__(self, options, players, deal):
        scenario = options.scenario
        self.options, self.deal = options, deal
        self.rules = set(scenario.rules) - (set() if options.talk else {"free-talk"})
        self.faces = {face["id"]: face for face in tomllib.loads(options.tiles)["tile"]}
        self.tiles = [Tile(self.faces["1" + scenario.side], (0, 0, 0), 0)]
        centre = Chance(deal, 2, 0).shuffled([(1, 1, 0), (2, 1, 0), (1, 2, 0), (2, 2, 0)])
        self.heroes = dict(zip(COLOURS, centre, strict=True))
        if "two-malls" in self.rules:
            self.tiles.append(Tile(self.faces["3"], (0, 0, 1), 0))
            corridors = [cell for cell, code in self.tiles[1].codes.items() if code == ".."]
            far = Chance(deal, 2, 1).shuffled(corridors)
            self.heroes = dict(zip(COLOURS, far[:2] + centre[:2], strict=True))
        self.starts = list(self.tiles)
        laid = [tile.id for tile in self.tiles]
        shuffled = Chance(deal, 0).shuffled(tile for tile in scenario.deck if tile not in laid)
        self.deck = [*scenario.top, *shuffled]
        hands = (
            [*ACTION_TILES[players - 1], []] if "leader" in self.rules else ACTION_TILES[players]
        )
        self.hands = Chance(deal, 1).shuffled(hands)
        self.flips = self.discards_due = self.ball_tiles = 0
        self.has_pile = players == 1 and options.solo == "pile"
        if self.has_pile:
            self.shuffle_pile()
        self.used, self.out = set(), set()
        self.stolen = self.talk = False
        self.started_ms = self.deadline_ms = self.result = None

    def state(self):
        return {
            "heroes": {
                colour: None if colour in self.out else list(cell if cell[2] else cell[:2])
                for colour, cell in self.heroes.items()
            },
            "tiles": [tile.id for tile in self.tiles],
            "deck": self.deck,
            "hands": self.hands,
            "stolen": self.stolen,
            "flips": self.flips,
            "talk": self.talk,
            "deadline_ms": self.deadline_ms,
        }

    # What is allowed.

    def legal(self, seat):
        actions = ["start", "steal", "next", *(f"discard {tile.id}" for tile in self.tiles)]
        cells = {cell: code for tile in self.tiles for cell, code in tile.codes.items()}
        actions += [f"explore at {written(cell)}" for cell in cells if cells[cell][0] == "E"]
        for colour in COLOURS:
            actions += [f"explore {colour}", f"escalator {colour}"]
            own_vortexes = [cell for cell in cells if cells[cell] == "V" + colour[0]]
            actions += [f"vortex {colour} {written(cell)}" for cell in own_vortexes]
            for way in STEPS:  # A move passes every cell of the shorter ones.
                moves = (f"move {colour} {way} {far}" for far in range(1, 9))
                actions += takewhile(lambda move: self.allows(seat, move), moves)
        return sorted(action for action in actions if self.allows(seat, action))

    def allows(self, seat, action):
        verb, *words = action.split()
        running = self.started_ms is not None and self.result is None
        if verb in ("say", "point", "gesture"):
            if verb == "point" and not tile_at(self.tiles, read_cell(words[0])):
                return False
            if not running or "free-talk" in self.rules:
                return True
            return self.talk and not (verb == "say" and "gestures" in self.rules)
        if verb == "start":
            return self.started_ms is None
        if not running:
            return False
        if verb in ("stare", "nudge"):
            barred = "no-nudge" in self.rules or ("leader" in self.rules and self.hands[seat])
            other = int(words[0])
            return other != seat and other < len(self.hands) and not (verb == "nudge" and barred)
        if verb == "next":
            return self.has_pile
        if verb == "discard":
            tile = next((tile for tile in self.tiles if tile.id == words[0]), None)
            return bool(self.discards_due and tile) and self.can_go(
                self.tiles, tile, self.discards_due
            )
        if self.discards_due:
            return False
        if verb == "steal":
            return not self.stolen and self.all_on_items()
        if (POWER_OF[words[1]] if verb == "move" else verb) not in self.hands[seat]:
            return False
        if words[0] == "at":
            return self.mage_on_ball() and self.is_open(read_cell(words[1])) and bool(self.deck)
        colour = words[0]
        if colour in self.out or ("from" in words and read_cell(words[-1]) != self.heroes[colour]):
            return False
        if verb == "explore":
            cell = self.heroes[colour]
            return self.code(cell) == "E" + colour[0] and self.is_open(cell) and bool(self.deck)
        return self.destination(verb, words) is not None

    def destination(self, verb, words):
        colour = words[0]
        cell = self.heroes[colour]
        if verb == "move":
            for _ in range(int(words[2])):
                way = passage(self.tiles, cell, words[1])
                dwarf = colour == "orange" and "dwarf" in self.rules
                cell = next_to(cell, words[1])
                if way == "wall" or (way == "orange" and not dwarf):
                    return None
                if not self.may_enter(colour, cell):
                    return None
            return cell
        if verb == "escalator":
            end = tile_at(self.tiles, cell).escalators.get(cell)
            return end if end and self.may_enter(colour, end) else None
        end = read_cell(words[1])
        if self.stolen or "no-vortex" in self.rules or self.code(end) != "V" + colour[0]:
            return None
        if "two-malls" in self.rules:
            malls = {other[2] for other in {**self.heroes, colour: end}.values()}
            if self.code(cell) != "V" + colour[0] or cell[2] == end[2] or len(malls) == 1:
                return None
        return end if self.may_enter(colour, end) else None

    def may_enter(self, colour, cell):
        staying = self.rules & {"decoys", "no-groups"}
        present = {c: at for c, at in self.heroes.items() if staying or c not in self.out}
        tile = tile_at(self.tiles, cell)
        crowded = any(at in tile.codes for other, at in present.items() if other != colour)
        if cell in present.values():
            return False
        if "no-groups" in self.rules and crowded and tile not in self.starts:
            return False
        return not (self.code(cell) == "Ti" and "cameras" in self.rules and self.cameras() >= 2)

    def code(self, cell):
        tile = tile_at(self.tiles, cell)
        return tile.codes[cell] if tile else "##"

    def cameras(self):
        cells = [cell for tile in self.tiles for cell, code in tile.codes.items() if code == "Ca"]
        return len(set(cells) - self.used)

    def is_open(self, cell):
        if self.code(cell)[0] != "E":
            return False
        direction = tile_at(self.tiles, cell).side_of(cell)[0]
        return tile_at(self.tiles, next_to(cell, direction)) is None

    def mage_on_ball(self):
        cell = self.heroes["purple"]
        return "mage" in self.rules and self.code(cell) == "Ba" and cell not in self.used

    def all_on_items(self):
        codes = {colour: self.code(cell) for colour, cell in self.heroes.items()}
        if "decoys" in self.rules:
            return all(code[0] == "I" and code[1] != colour[0] for colour, code in codes.items())
        return all(code == "I" + colour[0] for colour, code in codes.items())

    def can_go(self, tiles, tile, count):
        """Whether `tile` can be the first of `count` to leave `tiles`."""
        if tile in self.starts or any(c in tile.codes for c in [*self.heroes.values(), *self.used]):
            return False
        rest = [other for other in tiles if other is not tile]
        floor = {cell for other in rest for cell, code in other.codes.items() if code != "##"}
        reached = {min(floor & set(start.codes)) for start in self.starts}
        edge = list(reached)
        while edge:
            cell = edge.pop()
            ahead = {next_to(cell, way) for way in STEPS if passage(rest, cell, way) != "wall"}
            ahead.add(tile_at(rest, cell).escalators.get(cell, cell))
            edge += ahead - reached
            reached |= ahead
        if reached != floor:
            return False
        return count == 1 or any(self.can_go(rest, other, count - 1) for other in rest)

    # What happens.

    def pass_time(self, now_ms):
        if self.result is None and self.deadline_ms is not None and now_ms >= self.deadline_ms:
            self.end(False, self.deadline_ms)

    def act(self, seat, action, now_ms):
        self.pass_time(now_ms)
        if not self.allows(seat, action):
            return False
        verb, *words = action.split()
        if verb == "start":
            self.started_ms, self.deadline_ms = now_ms, now_ms + 1000 * self.options.sand_seconds
        elif verb == "steal":
            self.stolen = True
        elif verb == "next":
            if not self.pile:
                self.pile, self.discards = self.discards, []
            self.discards.append(self.pile.pop(0))
            self.hands = [self.discards[-1:]]
        elif verb == "discard":
            self.tiles = [tile for tile in self.tiles if tile.id != words[0]]
            self.deck.append(words[0])
            self.discards_due -= 1
        elif verb == "explore":
            self.explore(words)
        elif verb in ("move", "escalator", "vortex"):
            self.arrive(words[0], self.destination(verb, words), now_ms)
        return True

    def explore(self, words):
        door = read_cell(words[1]) if words[0] == "at" else self.heroes[words[0]]
        tile = tile_at(self.tiles, door)
        _, (dx, dy), turns = tile.side_of(door)
        corner = (tile.corner[0] + dx, tile.corner[1] + dy, tile.corner[2])
        self.tiles.append(Tile(self.faces[self.deck.pop(0)], corner, turns))
        self.talk = words[0] == "green" and "elf" in self.rules and "no-talk" not in self.rules
        if words[0] == "at":
            self.ball_tiles += 1
            if self.ball_tiles == 2:
                self.use_ball()

    def use_ball(self):
        self.used.add(self.heroes["purple"])
        self.ball_tiles = 0

    def arrive(self, colour, cell, now_ms):
        self.talk = False
        if colour == "purple" and self.ball_tiles:
            self.use_ball()
        self.heroes[colour] = cell
        code = self.code(cell)
        if code == "Ti" and cell not in self.used:
            self.used.add(cell)
            self.flip(now_ms)
        if code == "Ca" and colour == "yellow" and "cameras" in self.rules:
            self.used.add(cell)
        if code[0] == "X" and self.stolen:
            own = code[1] == colour[0]
            if (not own) if "decoys" in self.rules else (own or "own-exits" not in self.rules):
                self.out.add(colour)
            if len(self.out) == 4:
                self.end(True, now_ms)
        if self.options.auto_steal and self.all_on_items():
            self.stolen = True

    def flip(self, now_ms):
        run_out_ms = 1000 * self.options.sand_seconds - (self.deadline_ms - now_ms)
        self.deadline_ms = now_ms + run_out_ms
        self.flips += 1
        self.talk = "no-talk" not in self.rules
        if "pass-tiles" in self.rules:
            self.hands = self.hands[-1:] + self.hands[:-1]
        if self.has_pile:
            self.shuffle_pile()
        if run_out_ms == 0:
            self.end(False, now_ms)
        elif "remodel" in self.rules and not self.stolen:
            self.discards_due = 2
            if not any(self.can_go(self.tiles, tile, 2) for tile in self.tiles):
                self.end(False, now_ms)

    def shuffle_pile(self):
        self.pile, self.discards = Chance(self.deal, 3, self.flips).shuffled(POWERS), []
        self.hands = [[]]

    def end(self, won, now_ms):
        self.result = {"won": won, "flips": self.flips, "time_ms": now_ms - self.started_ms}
        self.talk = False
