"""Checks a tournament's settings, fills in their defaults, and says what each place pays."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from matchlog.core.catalog import find_game, open_table, parse_options
from matchlog.core.errors import InputError
from matchlog.core.game import AnyGame
from matchlog.core.text import check_known, composed, is_printable, quote, unknown
from matchlog.core.wording import coded
from matchlog.v1.tournament_log_pb2 import TournamentSettings

Settings = TournamentSettings

ROUND_ROBIN, SWISS, DUPLICATE = "round-robin", "swiss", "duplicate"
DOUBLE_ELIMINATION = "double-elimination"
ELIMINATIONS = ("single-elimination", DOUBLE_ELIMINATION)
FORMATS = (ROUND_ROBIN, SWISS, *ELIMINATIONS, DUPLICATE)
TIE_BREAKS = ("buchholz", "buchholz-cut", "sonneborn-berger", "head-to-head", "wins", "score")
NO_TIE_BREAKS = "none"

MAX_PLAYERS = 4096
MAX_ROUNDS = 200
MAX_TABLE_SIZE = 4
MAX_BEST_OF = 15
MAX_TOP_CUT = 128
MAX_POINTS = 1000
HOUR_MS = 3_600_000

ALWAYS_EDITABLE = frozenset(
    {"name", "round_limit_ms", "broadcast_delay_ms", "staggered", "show_boards"}
    | {"arbiters", "sign_up_closed", "bot_pace_ms", "no_show_ms"}
)
"""The settings that may change at any time, since no pairing or result depends on them."""

_DEFAULT_TIE_BREAKS = {
    SWISS: ("buchholz-cut", "buchholz", "sonneborn-berger", "head-to-head"),
    ROUND_ROBIN: ("head-to-head", "sonneborn-berger", "wins"),
}


def settle(given: Settings) -> Settings:
    """Validates settings and fills in their defaults, as they are stored. It is idempotent."""
    settings = Settings()
    settings.CopyFrom(given)
    game = find_game(given.game)
    settings.game = game.name
    name = clean_text(given.name, coded("tournament/field-name"), 80)
    settings.name = name or f"{game.title} tournament"
    settings.format = _keyword(given.format) or (DUPLICATE if game.cooperative else SWISS)
    settings.rules_version = given.rules_version or game.rules_version
    settings.table_size = given.table_size or (game.default_players if game.cooperative else 2)
    settings.best_of = given.best_of or 1
    settings.groups = given.groups or 1
    if given.top_cut:
        settings.cut_table_size = given.cut_table_size or settings.table_size
        settings.cut_best_of = given.cut_best_of or settings.best_of
    else:
        settings.cut_table_size, settings.cut_best_of, settings.cut_double = 0, 0, False
    _check_format(settings, game)
    _check_numbers(settings)
    for size in filter(None, (settings.table_size, settings.cut_table_size)):
        open_table(game, size, parse_options(settings.options_json), settings.rules_version)
    if settings.format in _DEFAULT_TIE_BREAKS:
        _settle_scoring(settings)
    return settings


def changed_settings(old: Settings, new: Settings) -> list[str]:
    before, after = dict(old.ListFields()), dict(new.ListFields())
    return [field.name for field in new.DESCRIPTOR.fields if before.get(field) != after.get(field)]


def clean_text(text: str, what: str, limit: int = 500) -> str:
    """A user's text as it is stored. `what` is a coded text that names it in an error."""
    text = composed(" ".join(text.split()), limit)
    if len(text) > limit:
        raise InputError(coded("tournament/too-long", what=what, count=len(text), limit=limit))
    if not is_printable(text):
        raise InputError(coded("tournament/control-character", what=what, text=quote(text)))
    return text


def clean_reason(reason: str) -> str:
    return clean_text(reason, coded("tournament/field-reason"))


def _keyword(text: str) -> str:
    return "-".join(text.lower().replace("_", " ").split())


def _check_format(settings: Settings, game: AnyGame) -> None:
    check_known(coded("tournament/field-format"), settings.format, FORMATS)
    if game.cooperative and settings.format != DUPLICATE:
        raise InputError(coded("tournament/needs-duplicate", game=game.title))
    if not game.cooperative and settings.format == DUPLICATE:
        raise InputError(coded("tournament/not-cooperative", game=game.title))
    if settings.format == ROUND_ROBIN and settings.table_size != 2:
        raise InputError(coded("tournament/round-robin-size"))
    if settings.groups > 1 and settings.format != ROUND_ROBIN:
        raise InputError(coded("tournament/groups-format"))
    if settings.top_cut and settings.format not in (SWISS, ROUND_ROBIN):
        raise InputError(coded("tournament/cut-format"))
    if settings.format == DUPLICATE and settings.best_of > 1:
        raise InputError(coded("tournament/duplicate-series"))


def _check_numbers(settings: Settings) -> None:
    _check_range(coded("tournament/field-rounds"), settings.rounds or 1, 1, MAX_ROUNDS)
    _check_range(coded("tournament/field-best-of"), settings.best_of, 1, MAX_BEST_OF)
    _check_range(coded("tournament/field-cut-best-of"), settings.cut_best_of or 1, 1, MAX_BEST_OF)
    _check_range(coded("tournament/field-groups"), settings.groups, 1, MAX_TOP_CUT)
    _check_range(coded("tournament/field-top-cut"), settings.top_cut or 2, 2, MAX_TOP_CUT)
    what = coded("tournament/field-cut-table-size")
    _check_range(what, settings.cut_table_size or 2, 2, MAX_TABLE_SIZE)
    _check_range(coded("tournament/field-round-limit"), settings.round_limit_ms, 0, 24 * HOUR_MS)
    _check_range(coded("tournament/field-no-show"), settings.no_show_ms, 0, 24 * HOUR_MS)
    _check_range(coded("tournament/field-delay"), settings.broadcast_delay_ms, 0, HOUR_MS)
    if settings.format != DUPLICATE:
        _check_range(coded("tournament/field-table-size"), settings.table_size, 2, MAX_TABLE_SIZE)


def _check_range(what: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise InputError(
            coded("tournament/out-of-range", what=what, low=low, high=high, value=value)
        )


def _settle_scoring(settings: Settings) -> None:
    size = settings.table_size
    if not settings.points_by_place:
        settings.points_by_place.extend(reversed(range(size)))
    if (count := len(settings.points_by_place)) != size:
        raise InputError(coded("tournament/points-count", size=size, count=count))
    for points in (*settings.points_by_place, settings.draw_points, settings.bye_points):
        if not 0 <= points <= MAX_POINTS:
            raise InputError(
                coded("tournament/points-range", most=MAX_POINTS, points=f"{points:g}")
            )
    if settings.HasField("draw_points") and size > 2:
        raise InputError(coded("tournament/draw-points-size"))
    names = [_keyword(name) for name in settings.tie_breaks]
    for name in names:
        if name not in TIE_BREAKS and names != [NO_TIE_BREAKS]:
            raise InputError(unknown(coded("tournament/field-tie-break"), name, TIE_BREAKS))
        if names.count(name) > 1:
            raise InputError(coded("tournament/tie-break-twice", name=name))
    settings.tie_breaks[:] = names or _DEFAULT_TIE_BREAKS[settings.format]


def warnings(settings: Settings) -> list[str]:
    """Warns of settings that are valid, but probably a mistake."""
    found: list[str] = []
    if settings.format in ELIMINATIONS and settings.rounds:
        found.append(coded("tournament/rounds-ignored"))
    if 0 < settings.top_cut < settings.groups:
        found.append(coded("tournament/cut-too-small"))
    if settings.format not in _DEFAULT_TIE_BREAKS:
        return found
    paid = settings.points_by_place
    for place, (better, worse) in enumerate(pairwise(paid), 1):
        if worse > better:
            found.append(
                coded(
                    "tournament/place-pays-more",
                    place=place + 1,
                    points=f"{worse:g}",
                    above=place,
                    above_points=f"{better:g}",
                )
            )
    if len(set(paid)) == 1:
        found.append(coded("tournament/places-pay-same"))
    if settings.HasField("draw_points"):
        draw = settings.draw_points
        if draw > paid[0]:
            found.append(coded("tournament/draw-above-win", draw=f"{draw:g}", win=f"{paid[0]:g}"))
        elif draw == paid[0]:
            found.append(coded("tournament/draw-equals-win", draw=f"{draw:g}", win=f"{paid[0]:g}"))
        elif draw < paid[-1]:
            found.append(
                coded("tournament/draw-below-loss", draw=f"{draw:g}", loss=f"{paid[-1]:g}")
            )
    if settings.bye_points > paid[0]:
        found.append(
            coded("tournament/bye-above-win", bye=f"{settings.bye_points:g}", win=f"{paid[0]:g}")
        )
    return found


def points_for(settings: Settings, place: int, places: Sequence[int]) -> Fraction:
    """What a place pays at a table with these places. A tie shares the places that it covers."""
    tied = places.count(place)
    if tied == len(places) == 2 and settings.HasField("draw_points"):
        return _exact(settings.draw_points)
    return _share(tuple(settings.points_by_place), len(places), place, tied)


def bye_points(settings: Settings) -> Fraction:
    if settings.format != SWISS:
        return Fraction(0)
    if settings.HasField("bye_points"):
        return _exact(settings.bye_points)
    size = settings.table_size
    return _share(tuple(settings.points_by_place), size, 1, 1 if size == 2 else size)


@lru_cache(maxsize=1024)
def _share(full_table: tuple[float, ...], seats: int, place: int, tied: int) -> Fraction:
    """Interpolates a short table's points, so its first and last get what a full table's do."""
    total = Fraction(0)
    for index in range(place - 1, place - 1 + tied):
        whole, rest = divmod(index * (len(full_table) - 1), seats - 1)
        above, below = _exact(full_table[whole]), _exact(full_table[whole + bool(rest)])
        total += above + (below - above) * rest / (seats - 1)
    return total / tied


def _exact(points: float) -> Fraction:
    return Fraction(str(points))
