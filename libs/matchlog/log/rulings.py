"""What each ruling does to a match, and when it may be made."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from matchlog.core.errors import InputError, require
from matchlog.core.facts import Effect
from matchlog.core.game import DEAL_BYTES, AnyPosition
from matchlog.core.text import is_printable, quote
from matchlog.core.wording import coded
from matchlog.log.identifiers import clean_name
from matchlog.log.info import is_arbiter
from matchlog.log.record import Record
from matchlog.log.ruling_origin import ORGANIZER_ID
from matchlog.v1.log_pb2 import Appointment, Entry, Result, Ruling, Substitution
from matchlog.v1.match_pb2 import STAGE_OVER, MatchInfo

if TYPE_CHECKING:
    from matchlog.log.match import Match

MAX_REASON_CHARS = 300
MAX_ADDED_MS = 3_600_000
MAX_ARBITERS = 64  # More than any server has allowed.

_AFTER_THE_END = frozenset({"result", "note", "show_boards", "close_deal", "appoint"})


class Moment(Protocol):
    """What a takeback needs of a match as it once was."""

    position: AnyPosition | None
    last: Record


Past = Callable[[int], Moment]
"""Gives a copy of the moment after an earlier entry."""


def may_rule(info: MatchInfo, person_id: str) -> bool:
    return is_arbiter(info, person_id) or (bool(info.tournament_id) and person_id == ORGANIZER_ID)


def check_ruling(match: Match, ruling: Ruling, past: Past) -> None:
    """Raises InputError, with the cause, unless the ruling can be made now. It changes nothing."""
    kind, info = ruling.WhichOneof("kind"), match.info
    require(kind is not None, coded("ruling-empty"))
    require(clean_name(ruling.name) == ruling.name, coded("arbiter-name-unclean"))
    reason = ruling.reason.strip()
    require(0 < len(reason) <= MAX_REASON_CHARS, coded("reason-length", most=MAX_REASON_CHARS))
    require(is_printable(ruling.reason), coded("reason-not-printable"))
    require(info.stage != STAGE_OVER or kind in _AFTER_THE_END, coded("match-over"))
    match kind:
        case "hold":
            require(not info.held, coded("already-paused"))
        case "resume":
            require(info.held, coded("not-paused"))
        case "add_time_ms":
            require(0 < ruling.add_time_ms <= MAX_ADDED_MS, coded("added-time-range"))
            require(_dealt(match).deadline_ms is not None, coded("no-clock-running"))
        case "call_time":
            _dealt(match)
        case "take_back":
            back = ruling.take_back
            require(back.to_entry < match.length, coded("no-such-entry", index=back.to_entry))
            require(len(back.fresh_deal) in (0, DEAL_BYTES), coded("fresh-deal-length"))
            require(not (back.fresh_deal and info.shared_deal), coded("shared-deal-fixed"))
            require(past(back.to_entry).position is not None, coded("before-the-deal"))
        case "substitute":
            _check_substitution(match, ruling.substitute)
        case "result":
            _check_result(match, ruling.result)
        case "show_boards":
            require(info.boards_hidden, coded("board-already-shown"))
        case "close_deal":
            require(info.deal_open, coded("no-open-deal"))
        case "appoint":
            _check_appointment(match, ruling.appoint)


def apply_ruling(match: Match, entry: Entry, past: Past) -> Sequence[Effect]:
    """Changes the position. What a ruling does to the public facts is in `note_entry`."""
    ruling, now_ms = entry.ruling, entry.match_time_ms
    require(may_rule(match.info, entry.actor), coded("actor-not-arbiter"))
    if ruling.HasField("appoint"):
        require(entry.actor == ORGANIZER_ID, coded("appointed-by-tournament"))
    check_ruling(match, ruling, past)
    match ruling.WhichOneof("kind"):
        case "add_time_ms":
            _dealt(match).shift_deadline(ruling.add_time_ms)
        case "call_time":
            return _dealt(match).call_time(now_ms)
        case "take_back":
            then = past(ruling.take_back.to_entry)
            position = match.position = _dealt(then)
            if position.deadline_ms is not None:
                position.shift_deadline(now_ms - then.last.entry.match_time_ms)
            if ruling.take_back.fresh_deal:
                position.redeal(ruling.take_back.fresh_deal)
        case "result":
            entry.result.CopyFrom(ruling.result)
    return ()


def _check_substitution(match: Match, change: Substitution) -> None:
    info = match.info
    require(change.seat < len(info.seats), coded("no-such-seat", seat=change.seat))
    named = change.plan.HasField("person")
    require(named != bool(change.plan.bot), coded("substitute-unclear"))
    if named:
        person = change.plan.person
        require(clean_name(person.name) == person.name, coded("substitute-name-unclean"))
        require(not may_rule(info, person.person_id), coded("arbiter-cannot-play"))
        require(person.person_id not in match.inspectors, coded("inspector-cannot-play"))


def _check_appointment(match: Match, appointment: Appointment) -> None:
    arbiters = appointment.arbiters
    require(bool(match.info.tournament_id), coded("appointed-by-tournament"))
    require(len(arbiters) <= MAX_ARBITERS, coded("too-many-match-arbiters", most=MAX_ARBITERS))
    players = match.players | {seat.plan.person.person_id for seat in match.info.seats}
    for one in arbiters:
        require(clean_name(one.name) == one.name, coded("arbiter-name-unclean"))
        require(one.person_id not in players, coded("player-not-arbiter", name=quote(one.name)))


def _check_result(match: Match, result: Result) -> None:
    players, places = match.table.players, list(result.places)
    require(len(places) == len(result.scores) == players, coded("result-incomplete"))
    require(
        all(place == 1 + sum(other < place for other in places) for place in places),
        coded("result-bad-places"),
    )
    cooperative = match.table.game.cooperative
    require(result.HasField("won") == cooperative, coded("result-won-misused"))
    require(not cooperative or max(places) == 1, coded("result-team-places"))
    require(len(result.rank) <= 16, coded("result-rank-too-long"))


def _dealt(match: Moment) -> AnyPosition:
    if match.position is None:
        raise InputError(coded("not-dealt"))
    return match.position
