"""The numbers by which entrants are ranked, each with its calculation written out."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from matchlog.core.wording import CodedText, coded

Term = tuple[Fraction, str]
"""One addend of a sum, and where it comes from."""


@dataclass(frozen=True, slots=True)
class Criterion:
    """An entrant's points or one of their tie-breaks."""

    name: str
    value: Fraction
    working: str


def format_number(value: Fraction) -> str:
    return f"{float(value):.2f}".rstrip("0").rstrip(".")


def total(name: str, terms: Iterable[Term]) -> Criterion:
    """A sum, written out with the origin of each term."""
    terms = list(terms)
    value = sum((value for value, _ in terms), Fraction(0))
    written = [_write_term(*term) for term in terms]
    if not written:
        return Criterion(name, value, coded("tournament/empty-sum"))
    # A sum of only names and numbers reads the same in every language, so it needs no code.
    if not any(isinstance(term, CodedText) for term in written):
        return Criterion(name, value, " + ".join(written))
    return Criterion(name, value, coded("tournament/sum", terms=written))


def total_without(name: str, terms: list[Term], left_out: Term) -> Criterion:
    kept = list(terms)
    kept.remove(left_out)
    rest, term = total(name, kept), _write_term(*left_out)
    return Criterion(name, rest.value, coded("tournament/cut", sum=rest.working, term=term))


def _write_term(value: Fraction, origin: str) -> str:
    if isinstance(origin, CodedText):
        return coded("tournament/term", value=format_number(value), origin=origin)
    return f"{format_number(value)} ({origin})"
