"""What is to be played, as plain data that a worker process can be sent."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from matchlog.core.catalog import find_game, open_table
from matchlog.core.game import AnyGame, Table
from matchlog.core.text import check_known
from matchlog.log.signing import sha256
from matchlog.simulation.lineup import Lineup

BASE = "base"


@dataclass(frozen=True, slots=True)
class Variant:
    """One way to play every deal."""

    name: str
    options: Mapping[str, Any]
    lineup: Lineup


@dataclass(frozen=True, slots=True)
class MatchSpec:
    """One match of a plan."""

    number: int
    deal_number: int
    variant: str
    bots: tuple[str, ...]
    seed: bytes
    """Takes the place of a server's secret seed, so that the match can be written as a log."""

    @property
    def players(self) -> int:
        return len(self.bots)

    def seed_for(self, purpose: str) -> int:
        """A number for a bot, from which the deal cannot be worked out."""
        return int.from_bytes(sha256(b"matchlog bot\n", self.seed, purpose.encode())[:8]) >> 1


@dataclass(frozen=True, slots=True)
class SimulationPlan:
    game_name: str
    sizes: Sequence[int]
    """The numbers of players."""
    variants: Sequence[Variant]
    """The first is the base, with which the others are compared."""
    deals: int
    seed: int
    pace_ms: int
    patience_seconds: int
    """How long a bot may think about one action, in real time."""
    counts: Sequence[str] = ()
    """Effects to count, each as `code` or `code.field`."""

    @property
    def game(self) -> AnyGame:
        return find_game(self.game_name)

    @property
    def numbers(self) -> range:
        return range(self.deals * len(self.sizes) * len(self.variants))

    def spec(self, number: int) -> MatchSpec:
        """Matches are numbered deal by deal, so adding deals renumbers none."""
        rest, variant_index = divmod(number, len(self.variants))
        deal_number, size_index = divmod(rest, len(self.sizes))
        variant = self.variants[variant_index]
        bots = variant.lineup.seated(self.sizes[size_index], deal_number)
        seed = sha256(f"matchlog simulation\n{self.seed}\n{deal_number}".encode())
        return MatchSpec(number, deal_number, variant.name, bots, seed)

    def tables(self) -> dict[tuple[str, int], Table[Any]]:
        """By variant and number of players."""
        return {
            (variant.name, players): open_table(self.game, players, variant.options)
            for variant in self.variants
            for players in self.sizes
        }

    def check(self) -> None:
        """Raises InputError before any worker starts. Users' own bots are not loaded here."""
        self.tables()
        for variant in self.variants:
            for players in self.sizes:
                variant.lineup.seated(players, 0)
        phrases = self.game.phrasebook.effects
        for count in self.counts:
            code, dot, field = count.partition(".")
            check_known("effect", code, phrases)
            if dot:
                check_known(f"field of {code}", field, phrases[code].fields)
