"""Adds names and words to effects and refusals, for display. Nothing here is stored or hashed."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from matchlog.core.facts import Effect, Refusal


@dataclass(frozen=True, slots=True)
class Phrase:
    """What one code means."""

    fields: tuple[str, ...]
    """A name for each value. `seat`, and any name that ends in `_seat`, is shown as a player."""
    words: str | Callable[..., str]
    """A `str.format` template over the fields and `text`, or a function of those keywords."""
    rule: str = ""
    """The heading, on the game's rules page, of the rule behind it."""
    private: bool = False
    """Ignored, and kept for the games that pass it. `Effect.private_to` makes an effect secret."""
    heading: bool = False
    """Opens a new part of the story, such as a round."""


@dataclass(frozen=True, slots=True)
class Phrasebook:
    """Every code of one game."""

    effects: Mapping[str, Phrase]
    refusals: Mapping[str, Phrase]
    labels: Mapping[str, Sequence[str]]
    """For a field's name, what each of its numbers is called: {"direction": ("N", "NE", …)}."""

    def phrase(self, fact: Effect | Refusal) -> Phrase:
        return (self.effects if isinstance(fact, Effect) else self.refusals)[fact.code]

    def values(self, fact: Effect | Refusal) -> dict[str, int | str]:
        """The values by name, labelled where the game has labels."""
        named: dict[str, int | str] = {
            field: self.labels[field][value] if field in self.labels else value
            for field, value in zip(self.phrase(fact).fields, fact.values, strict=True)
        }
        if isinstance(fact, Effect) and fact.text:
            named["text"] = fact.text
        return named

    def words(self, fact: Effect | Refusal, names: Sequence[str] = ()) -> str:
        """A sentence without its full stop. A seat that has no name is "seat N"."""
        values = self.values(fact)
        for field, value in values.items():
            if isinstance(value, int) and (field == "seat" or field.endswith("_seat")):
                values[field] = seat_name(value, names)
        words = self.phrase(fact).words
        return words.format_map(values) if isinstance(words, str) else words(**values)


WordTable: TypeAlias = Mapping[str, tuple[str | Callable[..., str], str]]
"""For each code, the `words` and the `rule` of its phrase."""


def phrases_for(
    declared: Mapping[str, str],
    table: WordTable,
    headings: Collection[str] = (),
    fill: Callable[..., str] = str.format,
) -> dict[str, Phrase]:
    """Joins a table of `Declarations` to its words. `fill(template, **values)` fills a template."""
    return {
        code: Phrase(
            tuple(declared[code].split()),
            partial(fill, words) if isinstance(words, str) else words,
            rule,
            heading=code in headings,
        )
        for code, (words, rule) in table.items()
    }


def seat_name(seat: int, names: Sequence[str]) -> str:
    return names[seat] if 0 <= seat < len(names) and names[seat] else f"seat {seat}"
