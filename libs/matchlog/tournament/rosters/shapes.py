"""What a cell looks like, whatever its language."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache

from matchlog.log.identifiers import MAX_NAME_CHARS
from matchlog.tournament.rosters.values import has_value
from matchlog.tournament.rosters.vocabulary import is_stock_answer

EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w-]+\.[\w.-]+")

_TIME_OR_LINK = re.compile(r"\d:\d\d|\d[/.-] ?\d\d?[/.-] ?\d|\d,? (19|20)\d\d$|://")
_NAME_WORD = re.compile(r"[^\W\d_]+(?:['’.·・-][^\W\d_]+)*[.,]?")
_COMMON_KOREAN_SURNAMES = (
    "김이박최정강조윤장임한오서신권황안송전홍유고문양손배백허남심노하곽성차주우구민류나진지엄채원천방공현"
    "함변염여추도소석선설마길연위표명기반라왕금옥육인맹제모탁국어은편용예경봉"
)
_EAST_ASIAN_NAME = re.compile(f"[{_COMMON_KOREAN_SURNAMES}][가-힣]{{2}}|[\u4e00-\u9fff]{{3,5}}")


class Shape(Enum):
    BLANK = auto()
    DATA = auto()
    """A number, a time, a telephone number, an e-mail address or a link."""
    ANSWER = auto()
    """Such as "Yes" or "Player"."""
    SENTENCE = auto()
    HANDLE = auto()
    """Any other short text, such as "ana_99"."""
    WORD = auto()
    FULL_NAME = auto()


NAME_SHAPES = frozenset({Shape.HANDLE, Shape.WORD, Shape.FULL_NAME})


@lru_cache(maxsize=1 << 14)
def shape(cell: str) -> Shape:
    is_name = cell in ("Na", "Nan")  # Unlike NA and NaN.
    if not (has_value(cell) or is_name) or not any(map(str.isalnum, cell)):
        return Shape.BLANK
    words = cell.split()
    if len(words) > 6:
        return Shape.SENTENCE
    if not any(map(str.isalpha, cell)) or _TIME_OR_LINK.search(cell) or EMAIL.fullmatch(cell):
        return Shape.DATA
    if len(cell) > MAX_NAME_CHARS or _is_sentence(words):
        return Shape.SENTENCE
    if is_stock_answer(cell):
        return Shape.ANSWER
    if not all(map(_NAME_WORD.fullmatch, words)):
        return Shape.HANDLE
    return Shape.FULL_NAME if len(words) > 1 or _EAST_ASIAN_NAME.fullmatch(cell) else Shape.WORD


def _is_sentence(words: list[str]) -> bool:
    if words[-1].endswith(":") or (len(words) > 1 and words[-1].endswith(("?", "!"))):
        return True
    if len(words) > 2 and all("가" <= word[-1] <= "힣" for word in words):
        return True
    # A name has short words in lower case at most, as in "Ana van der Berg", and not as its last.
    lower = [word for word in words[1:] if word.islower()]
    return words[0][0].isupper() and len(lower) > 1 and words[-1].islower() and len(words) > 3


def usual_shape(cells: Iterable[str]) -> Shape:
    shapes = Counter(map(shape, cells))
    del shapes[Shape.BLANK]
    return max(shapes, key=shapes.__getitem__, default=Shape.BLANK)
