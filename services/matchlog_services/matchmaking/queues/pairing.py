"""Who, of those who wait in one queue, should share a table."""

from collections.abc import Sequence
from dataclasses import dataclass

FIRST_WINDOW = 100
WIDENING_PER_SECOND = 10


def window(waited_ms: int) -> int:
    """The skill gap that a party accepts, in rating points. It grows without limit."""
    return FIRST_WINDOW + WIDENING_PER_SECOND * max(0, waited_ms) // 1000


@dataclass(frozen=True, slots=True)
class Party:
    """People who sit together. Someone alone is a party of one."""

    code: str
    size: int = 1
    skill: float = 0.0
    waited_ms: int = 0
    requeued: bool = False
    has_bot: bool = False
    accepts_bots: bool = False
    wants_house_bots: bool = False


def find_table(parties: Sequence[Party], seats: int) -> list[Party]:
    """The table of the party nearest the front that can have one, or none.

    It is full, unless that party wants house bots in the seats that are left.
    """
    line = sorted(parties, key=lambda party: (not party.requeued, -party.waited_ms))
    for first in line:
        groups = _groups_around(first, line, seats)
        if seats in groups or first.wants_house_bots:
            return groups[max(groups)]
    return []


def _groups_around(first: Party, line: Sequence[Party], seats: int) -> dict[int, list[Party]]:
    """For each number of seats, the first group in the line's order that takes just so many."""
    groups = {first.size: [first]}
    for party in line:
        if party is first or seats in groups:
            continue
        for size, group in list(groups.items()):
            if size + party.size <= seats and all(_suits(party, other) for other in group):
                groups.setdefault(size + party.size, [*group, party])
    return groups


def _suits(one: Party, other: Party) -> bool:
    close = abs(one.skill - other.skill) <= window(min(one.waited_ms, other.waited_ms))
    bots = one.has_bot or one.wants_house_bots or other.has_bot or other.wants_house_bots
    return close and (not bots or (one.accepts_bots and other.accepts_bots))
