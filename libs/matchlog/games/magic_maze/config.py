"""A match's fixed configuration, made from settled options in the form that the engine takes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from matchlog.games.magic_maze.codes import Feature, Rule
from matchlog.games.magic_maze.engine import Engine
from matchlog.games.magic_maze.options import Options, faces_of, scenario_of
from matchlog.games.magic_maze.scenarios import Scenario
from matchlog.games.magic_maze.terms import COLOURS, POWERS, SECOND_START_TILE, TILE_IDS
from matchlog.games.magic_maze.tile_faces import CELLS, GAP, LOCALS, Face, Local, index

NOBODY = -1
_NO_ESCALATOR = 0xFF
_ABSENT_FACE = bytes([Feature.SHOP, 0, 0, 0, _NO_ESCALATOR]) * len(LOCALS)


class Progress(NamedTuple):
    """The engine's flags and counters."""

    phase: int
    started: bool
    stolen: bool
    talk: bool
    ball_begun: bool
    discards_due: int
    pawn: int
    flips: int
    moves: int
    started_ms: int
    deadline_ms: int
    ended_ms: int


@dataclass(frozen=True, slots=True, eq=False)
class MatchConfig:
    """All that stays the same throughout a match."""

    players: int
    scenario: Scenario
    rules: tuple[str, ...]
    """The scenario's rules that the options leave in force."""
    start_tiles: tuple[str, ...]
    faces: Mapping[str, Face]
    sand_ms: int
    has_pile: bool
    rule_bits: int
    packed_faces: bytes

    def engine(self, hands: Sequence[Iterable[str]], deal: bytes) -> Engine:
        """An engine with no tile laid yet."""
        bits = [sum(1 << POWERS.index(power) for power in hand) for hand in hands]
        return Engine(self.packed_faces, self.rule_bits, bits, self.sand_ms, deal)


@lru_cache(maxsize=64)
def match_config(options: Options, players: int) -> MatchConfig:
    scenario, faces = scenario_of(options), faces_of(options)
    rules = tuple(rule for rule in scenario.rules if rule != "free-talk" or options.talk)
    has_pile = players == 1 and options.solo == "pile"
    bits = sum(Rule[rule.upper().replace("-", "_")] for rule in rules)
    second = (SECOND_START_TILE,) if "two-malls" in rules else ()
    return MatchConfig(
        players=players,
        scenario=scenario,
        rules=rules,
        start_tiles=("1" + scenario.side, *second),
        faces=faces,
        sand_ms=1000 * options.sand_seconds,
        has_pile=has_pile,
        rule_bits=bits | Rule.AUTO_STEAL * options.auto_steal | Rule.SOLO_PILE * has_pile,
        packed_faces=b"".join(_pack(faces.get(tile)) for tile in TILE_IDS),
    )


def tile_numbers(tiles: Iterable[str]) -> list[int]:
    return [TILE_IDS.index(tile) for tile in tiles]


def _pack(face: Face | None) -> bytes:
    return b"".join(_pack_cell(face, cell) for cell in LOCALS) if face else _ABSENT_FACE


def _pack_cell(face: Face, cell: Local) -> bytes:
    """A `FaceCell` of layout.pxd."""
    feature, colour = CELLS[face.code(cell)]
    ways = [direction for direction in range(4) if face.beside(cell, direction)]
    far_end = face.far_end(cell)
    return bytes(
        [
            Feature[feature.upper()],
            COLOURS.index(colour) if colour else 0,
            sum(1 << direction for direction in ways),
            sum(1 << direction for direction in ways if face.side(cell, direction) == GAP),
            index(far_end) if far_end else _NO_ESCALATOR,
        ]
    )
