"""Chooses the column of names: by what each one holds, weighed by what its header says."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

from matchlog.tournament.rosters.columns import Column, best_for, spread
from matchlog.tournament.rosters.shapes import EMAIL, NAME_SHAPES, Shape, shape
from matchlog.tournament.rosters.values import full_name
from matchlog.tournament.rosters.vocabulary import (
    FAMILY_NAME,
    GIVEN_NAME,
    NAME,
    OTHER,
    TRUSTED,
    Meaning,
)

_LIKENESS = {Shape.FULL_NAME: 1.0, Shape.WORD: 0.7, Shape.HANDLE: 0.5, Shape.SENTENCE: 0.1}
_LIKENESS_OF_NUMBERS = 0.72
"""Under "Name" they beat a header that mentions names; under "Player" they do not."""
_HALF_A_NAME = 0.7
"""The weight of a header for family names alone, or for those of buyers or parents."""
_LEAST_SCORE = 0.3
_CLOSE = 0.85
"""A column that scores this share of the best one's score is too close to tell from it."""


@dataclass(eq=False)
class Names:
    """One place where the players' names may be."""

    column: Column
    family: Column | None = None
    weight: float = 1
    """What the headers say for it, where 1 is nothing."""
    twins: list[Column] = field(default_factory=list)
    """The further columns of lists that stand side by side."""
    corroboration: float = 0
    """The share of the names that the rows' e-mail addresses spell."""

    @property
    def trusted(self) -> bool:
        return self.weight >= TRUSTED

    @cached_property
    def cells(self) -> list[str]:
        if self.family:
            return list(map(full_name, self.column.cells, self.family.cells))
        rows = zip(*(column.cells for column in (self.column, *self.twins)), strict=True)
        return [next(filter(None, row), "") for row in rows]

    @cached_property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")

    @cached_property
    def likeness(self) -> float:
        """From 0 to 1, how much the cells are like a list of different people."""
        names = list(filter(None, self.cells))
        sample = spread(names)
        if not self.trusted:
            looks = fmean(_LIKENESS.get(shape(name), 0) for name in sample)
        elif fmean(shape(name) in NAME_SHAPES for name in set(sample)) > 0.3:
            looks = 1  # Under such a header, a handle is as good as a full name.
        else:
            looks = _LIKENESS_OF_NUMBERS if all(map(str.isdecimal, sample)) else 0.1
        distinct = len(set(names))
        if distinct == 1 and len(names) > 2:
            return looks / 10
        variety = (distinct + 1) / (len(names) + 1)
        return looks * (min(1, variety / 0.6) if self.trusted else variety) ** 2

    @property
    def score(self) -> float:
        if self.trusted:
            return self.weight * self.likeness
        fill = self.filled / len(self.cells)
        return self.weight * self.likeness * fill * (1 + self.corroboration)


@dataclass
class NameChoice:
    best: Names | None = None
    """None if nothing tells where the names are."""
    rival: Names | None = None
    """Other people's names, or so it seems, that were nearly as likely."""
    passed_over: Names | None = None
    """It would have been chosen, but it has gaps."""


def choose_names(columns: list[Column]) -> NameChoice:
    ranked = sorted(_candidates(columns), key=lambda names: -names.score)
    if not ranked:
        return NameChoice()
    first = best = ranked[0]
    if first.trusted:
        sound = [names for names in ranked if names.trusted and names.likeness > 0.6]
        fullest = max(sound, key=lambda names: names.filled, default=first)
        best = fullest if fullest.filled > first.filled else first
    others = [
        names
        for names in ranked
        if names not in (best, first) and not _are_same_people(best, names)
    ]
    if not best.trusted and not _is_clear(best, others, columns):
        return NameChoice()
    rival = next((names for names in others if _is_rival(names, best)), None)
    return NameChoice(best, rival, None if first is best else first)


def _is_clear(best: Names, others: list[Names], columns: list[Column]) -> bool:
    """Whether contents alone tell where the names are."""
    worded = [column for column in columns if column.shape not in (Shape.DATA, Shape.BLANK)]
    if [best.column] in (columns, worded) and best.weight >= _HALF_A_NAME:
        return True
    is_ahead = all(names.score < _CLOSE * best.score for names in others)
    return is_ahead and best.score > _LEAST_SCORE and best.filled > 1


def _is_rival(names: Names, best: Names) -> bool:
    if names.trusted:
        has_better_header = names.weight > best.weight and names.likeness > 0.3
        return has_better_header or names.score >= _CLOSE * best.score
    if names.weight < 1:
        return False
    if not best.trusted:
        return names.likeness > 0.9
    # Single words beside single words may be the other half of each name.
    is_beside = abs(names.column.index - best.column.index) == 1 and not best.family
    are_words = best.column.shape == names.column.shape == Shape.WORD
    return is_beside and are_words and len(set(names.cells)) == len(names.cells) > 2


def names_in(column: Column, columns: list[Column]) -> Names:
    """The names of a column that the organizer chose, with their family names or twins."""
    found = (names for names in _candidates(columns) if names.column is column)
    return max(found, key=lambda names: names.score, default=Names(column))


def _candidates(columns: list[Column]) -> Iterator[Names]:
    given, family = best_for(GIVEN_NAME, columns), best_for(FAMILY_NAME, columns)
    if given and family:
        twins = _twins(Names(given, weight=TRUSTED), columns)
        yield Names(given, family, given.meaning.weight, twins)
    addresses = next((c for c in columns if c.sample and EMAIL.fullmatch(c.sample[0])), None)
    taken: set[Column] = {given, family, *twins} if given and family else set()
    for column in columns:
        if column in taken:
            continue
        said = column.meaning
        if said.field == NAME and said.exact and not (given and family):
            # As in "Name, First name", or "Nombre, Apellidos".
            if given and column.shape != Shape.FULL_NAME and not _contains(column, given):
                yield Names(given, column, said.weight)
                continue
            if family and not _contains(column, family):
                yield Names(column, family, said.weight)
                continue
        names = Names(column, weight=_weight(said))
        names.twins = _twins(names, columns)
        taken.update(names.twins)
        if addresses and not names.trusted:
            names.corroboration = _share_spelled(column.cells, addresses.cells)
        yield names


def _weight(said: Meaning) -> float:
    if said.field == NAME:
        return said.weight
    if said.field == GIVEN_NAME:
        return TRUSTED
    if said.field == FAMILY_NAME or (said.field == OTHER and said.weight):
        return _HALF_A_NAME
    return 0.3 if said.field and said.exact else 0.5 if said.field else 1


def _twins(names: Names, columns: list[Column]) -> list[Column]:
    first = names.column
    shapes = NAME_SHAPES if names.trusted else {Shape.FULL_NAME}
    if not first.stem or first.shape not in shapes:
        return []
    alike = [c for c in columns if c.index > first.index and c.stem == first.stem]
    return [
        column
        for column in alike
        if column.shape in shapes
        and column.cells != first.cells
        and 4 * len(set(column.values)) > 3 * len(column.values)
    ]


def _contains(whole: Column, part: Column) -> bool:
    pairs = [(w, p) for w, p in zip(whole.cells, part.cells, strict=True) if w and p]
    return 2 * sum(p.casefold() in w.casefold() for w, p in pairs) >= len(pairs)


def _are_same_people(one: Names, other: Names) -> bool:
    return _share_spelled(one.cells, other.cells) > 0.5


def _share_spelled(names: list[str], texts: list[str]) -> float:
    """The share of the rows in which a word of the name is in the text."""
    pairs = spread([(n, t) for n, t in zip(names, texts, strict=True) if n and t])
    spelled = (
        any(
            word in text.casefold().partition("@")[0]
            for word in re.findall(r"\w{3,}", name.lower())
        )
        for name, text in pairs
    )
    return sum(spelled) / max(1, len(pairs))
