"""The state of a match after some entry, and the one function that takes it to the next.

A writer and an auditor both call `judge`. It takes an entry's cause and time stamp, checks that
they may come next, and fills in the fields derived from them. The writer then stores the entry; the
auditor compares it with the one that was stored. `judge` keeps these invariants:

- Match time never goes back, and stands still while a seat is empty or the match is paused.
- No entry is stamped past the deadline of the one before, and no action at it: the time-out comes
  first, stamped with the deadline itself.
- A refused action changes nothing, so a writer may still decide not to keep it.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from matchlog.core.catalog import find_game, open_table, parse_options
from matchlog.core.errors import InputError, UnsupportedError, check_seat_number, require
from matchlog.core.facts import Effect, Refusal, Result
from matchlog.core.game import DEAL_BYTES, AnyGame, AnyPosition, Table
from matchlog.core.wording import coded
from matchlog.log.deal import RANDOMNESS_BYTES, SEED_BYTES, commitment_to, mix_deal
from matchlog.log.identifiers import clean_name, game_of, is_match_id
from matchlog.log.info import is_arbiter, is_full, is_running, note_entry
from matchlog.log.record import (
    FORMAT_VERSION,
    BrokenLog,
    Record,
    load_result,
    store_effect,
    store_refusal,
    store_result,
)
from matchlog.log.rulings import MAX_ARBITERS, Past, apply_ruling
from matchlog.log.signing import BadSignature, sha256, verify
from matchlog.script.model import RESIGN
from matchlog.v1.log_pb2 import Action, Commitment, Dealt, Entry, Forked, Opened, Released, TimedOut
from matchlog.v1.match_pb2 import STAGE_OVER, STAGE_PLAYING, STAGE_WAITING, MatchInfo

MAX_ACTION_CHARS = 500
_LAST_TIME_MS = 1 << 52  # Exact in a JavaScript number, and far from overflowing in C.

NOT_STARTED = Refusal("match/not-started")
LATE = Refusal("match/late")
OVER = Refusal("match/over")
HELD = Refusal("match/held")


@dataclass(slots=True)
class SeatState:
    randomness: bytes = b""
    joined_entry: int = 0
    """The index of the entry in which its holder took it."""
    time_out_update: int = 0
    """The number of the seat's update that reported the latest time-out or takeback."""
    silent_since_time_out: bool = False


def parse_action(game: AnyGame, text: str) -> Any:
    """Returns the game's action, or RESIGN. Raises InputError for anything else."""
    if len(text) > MAX_ACTION_CHARS:
        raise InputError(coded("action-too-long", most=MAX_ACTION_CHARS, size=len(text)))
    return RESIGN if text.strip().lower() == RESIGN else game.parse(text)


def is_visible(entry: Entry, seat: int | None) -> bool:
    """Whether an entry gives an update to a seat or, with None, to the spectators."""
    seats = _private_to(entry)
    return seats is None or seat in seats


def _private_to(entry: Entry) -> set[int] | None:
    """The only seats that may know of an entry. None if everyone may."""
    cause = entry.WhichOneof("cause")
    if cause != "action" or entry.HasField("result"):
        return set() if cause == "claimed" else None
    seats = {entry.action.seat}
    for effect in entry.effects:
        if not effect.HasField("private_to"):
            return None
        seats.add(effect.private_to)
    return seats


class Match:
    """Made from entry 0's cause. Then each entry, that one included, is judged and committed."""

    last: Record

    def __init__(self, opened: Opened) -> None:
        if opened.format_version > FORMAT_VERSION:
            raise UnsupportedError(coded("newer-log-format", version=opened.format_version))
        game, players = find_game(opened.game), len(opened.seats)
        options = parse_options(opened.options_json)
        self.table: Table[Any] = open_table(game, players, options, opened.rules_version)
        self.seed = opened.seed
        self.info = MatchInfo()
        self.position: AnyPosition | None = None
        self.seats = [SeatState() for _ in range(players)]
        self.players: frozenset[str] = frozenset()
        """Everyone who has had a seat, and so may never arbitrate."""
        self.inspectors: frozenset[str] = frozenset()
        """Everyone who has been shown the secrets, and so may never have a seat."""
        self._ids: frozenset[str] = frozenset()
        self._rerunning = False
        self.length = 0
        self.ended_ms = 0
        """The match time of the result."""
        self.released_ms = 0
        """The wall time of the release."""
        self.newest_update: dict[int | None, int] = dict.fromkeys([*range(players), None], 0)
        """For each seat, and for the spectators under None."""
        self.notified: Sequence[int | None] = ()
        """The audiences that the last entry gives an update to."""

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.info = copy.copy(self.info)
        twin.position = self.position and self.position.copy()
        twin.seats = [replace(seat) for seat in self.seats]
        twin.newest_update = dict(self.newest_update)
        return twin

    @property
    def deal(self) -> bytes:
        return mix_deal(self.seed, (seat.randomness for seat in self.seats))

    @property
    def deadline_ms(self) -> int | None:
        """When the server must next act by itself."""
        entry = self.last.entry
        return entry.deadline_ms if entry.HasField("deadline_ms") else None

    @property
    def result(self) -> Result | None:
        """The one that stands. The game's own sheet does not, once someone has ruled otherwise."""
        if self.info.stage != STAGE_OVER:
            return None
        own = self.position.result if self.position else None
        return (
            own if own and store_result(own) == self.info.result else load_result(self.info.result)
        )

    def time_at(self, wall_ms: int) -> int:
        """The match time at a wall time. It never goes back, even if the wall clock does."""
        entry = self.last.entry
        if not is_running(self.info):
            return entry.match_time_ms
        return min(entry.match_time_ms + max(0, wall_ms - entry.wall_time_ms), _LAST_TIME_MS)

    def shown_time_at(self, wall_ms: int) -> int:
        """The time that clients show. It stops when the match ends."""
        return self.ended_ms if self.info.stage == STAGE_OVER else self.time_at(wall_ms)

    def stamp(self, wall_ms: int) -> Entry:
        """An entry with no cause yet, stamped at a wall time but never past the deadline."""
        now_ms = self.time_at(wall_ms)
        overdue_ms = 0 if self.deadline_ms is None else max(0, now_ms - self.deadline_ms)
        return Entry(match_time_ms=now_ms - overdue_ms, wall_time_ms=wall_ms - overdue_ms)

    def due(self, wall_ms: int) -> Entry | None:
        """What the server must append by itself before anything else, if anything."""
        if self.deadline_ms is None or self.deadline_ms > self.time_at(wall_ms):
            return None
        entry = self.stamp(wall_ms)
        if self.info.stage == STAGE_WAITING:
            entry.dealt.CopyFrom(Dealt())
        elif self.info.stage == STAGE_OVER:
            entry.released.CopyFrom(Released())
        else:
            entry.timed_out.CopyFrom(TimedOut())
        return entry

    def judge(self, entry: Entry, past: Past) -> None:
        """Applies the cause, and fills in what follows. After an error the match is unusable."""
        cause, index = entry.WhichOneof("cause"), self.length
        if cause is None:
            raise UnsupportedError(coded("newer-cause", index=index))
        if cause == "ruling" and entry.ruling.WhichOneof("kind") is None:
            raise UnsupportedError(coded("newer-ruling", index=index))
        try:
            if (cause == "opened") != (index == 0):
                raise InputError(coded("opened-twice"))
            if index:
                self._check_stamp(entry, cause)
            outcome = self._apply(entry, cause, past)
        except InputError as error:
            raise BrokenLog(index, str(error)) from None
        except BadSignature:
            raise BrokenLog(index, coded("commitment-wrongly-signed")) from None

        if isinstance(outcome, Refusal):
            entry.refusal.CopyFrom(store_refusal(outcome))
        else:
            entry.effects.extend(map(store_effect, outcome))
        if self.position:
            entry.position_hash = sha256(self.position.encode())
            if self.info.stage != STAGE_OVER and (result := self.position.result):
                entry.result.CopyFrom(store_result(result))
        note_entry(self.info, entry)
        if (deadline_ms := self._next_deadline(entry.match_time_ms)) is not None:
            entry.deadline_ms = deadline_ms

    def commit(self, record: Record) -> None:
        """Makes the entry that was just judged the last."""
        entry = record.entry
        self.last = record
        self.length += 1
        if entry.HasField("result"):
            self.ended_ms = entry.match_time_ms
        seats = _private_to(entry)
        self.notified = [one for one in self.newest_update if seats is None or one in seats]
        for audience in self.notified:
            self.newest_update[audience] += 1
        if entry.HasField("action"):
            self.seats[entry.action.seat].silent_since_time_out = False
        elif entry.HasField("released"):
            self.released_ms = entry.wall_time_ms
        elif entry.HasField("timed_out") or entry.ruling.HasField("take_back"):
            for number, seat in enumerate(self.seats):
                seat.time_out_update = self.newest_update[number]
                seat.silent_since_time_out = True

    def _check_stamp(self, entry: Entry, cause: str) -> None:
        # This runs for every entry, so it avoids `require`, which builds its message beforehand.
        now, before, deadline = entry.match_time_ms, self.last.entry.match_time_ms, self.deadline_ms
        if now < before:
            raise InputError(coded("time-runs-back", before=before, now=now))
        if now > _LAST_TIME_MS:
            raise InputError(coded("time-too-large"))
        if now != before and not is_running(self.info):
            raise InputError(coded("time-ran-in-pause"))
        if deadline is not None and (now >= deadline if cause == "action" else now > deadline):
            raise InputError(coded("past-deadline", now=now, deadline=deadline))

    def _apply(self, entry: Entry, cause: str, past: Past) -> Sequence[Effect] | Refusal:
        stage = self.info.stage
        match cause:
            case "opened":
                require(len(self.seed) == SEED_BYTES, coded("seed-length", size=SEED_BYTES))
                require(entry.match_time_ms == 0, coded("time-not-zero"))
                require(entry.opened.format_version > 0, coded("no-format-version"))
                alone = entry.opened.shared_deal and not entry.opened.tournament_id
                require(not alone, coded("shared-deal-alone"))
                self._check_start(entry.opened)
            case "forked":
                require(stage != STAGE_OVER, coded("fork-after-end"))
                self._fork(entry.forked)
            case "handed_over":
                require(self._rerunning, coded("no-rerun"))
                self._rerunning = False
            case "joined":
                self._join(entry)
            case "dealt":
                require(self._awaits_deal(), coded("deal-not-due"))
                self.position, effects = self.table.game.start(self.table, self.deal, {})
                return effects
            case "action":
                return self._act(entry.action, entry)
            case "timed_out":
                due = stage == STAGE_PLAYING and entry.match_time_ms == self.deadline_ms
                require(due, coded("time-out-not-due"))
                assert self.position
                return self.position.expire()
            case "called":
                self._check_holder(entry, entry.called.seat)
            case "ruling":
                return apply_ruling(self, entry, past)
            case "inspected":
                require(is_arbiter(self.info, entry.actor), coded("actor-not-arbiter"))
                self.inspectors |= {entry.actor}
            case "released":
                require(self._awaits_release(), coded("release-not-due"))
        return ()

    def _check_start(self, start: Opened | Forked) -> None:
        require(game_of(start.match_id) == self.table.game.name, coded("id-of-other-game"))
        require(len(start.seats) == self.table.players, coded("seat-count-changed"))
        if len(start.arbiters) > MAX_ARBITERS:
            raise InputError(coded("too-many-match-arbiters", most=MAX_ARBITERS))
        self._ids |= {start.match_id}
        committed = verify(start.commitment, Commitment)
        require(committed == commitment_to(start.match_id, self.seed), coded("seed-not-committed"))

    def _fork(self, forked: Forked) -> None:
        # Otherwise a server could fork a match into itself, and deal it afresh under the same id.
        require(forked.match_id not in self._ids, coded("fork-id-reused"))
        require(is_match_id(forked.parent_id), coded("fork-no-parent"))
        self._check_start(forked)
        self._rerunning = forked.rerun
        self.players = self.inspectors = frozenset()
        if forked.rerun or forked.fresh_deal:
            require(self.position is not None, coded("not-dealt"))
            require(len(forked.fresh_deal) in (0, DEAL_BYTES), coded("deal-length"))
        if self.position and forked.fresh_deal:
            self.position.redeal(forked.fresh_deal)

    def _join(self, entry: Entry) -> None:
        joined, seats = entry.joined, self.info.seats
        free = joined.seat < len(seats) and not seats[joined.seat].HasField("person")
        require(free and self.info.stage != STAGE_OVER, coded("seat-not-free", seat=joined.seat))
        kept_for = seats[joined.seat].plan.person.person_id
        require(kept_for in ("", entry.actor), coded("seat-kept-for-another", seat=joined.seat))
        require(len(joined.randomness) == RANDOMNESS_BYTES, coded("randomness-length"))
        require(clean_name(joined.name) == joined.name, coded("joined-name-unclean"))
        require(
            self.info.private or not is_arbiter(self.info, entry.actor), coded("arbiter-seated")
        )
        self.players |= {entry.actor}
        self.seats[joined.seat].joined_entry = self.length
        if not self.position and not self.info.shared_deal:
            self.seats[joined.seat].randomness = joined.randomness

    def _act(self, sent: Action, entry: Entry) -> Sequence[Effect] | Refusal:
        self._check_holder(entry, sent.seat)
        action = parse_action(self.table.game, sent.text)
        over = self.info.stage == STAGE_OVER
        # If the game ended by its own rules, let it judge the action: it may still allow chat.
        if over and (action is RESIGN or not self.position or not self.position.result):
            return OVER
        if self.info.stage == STAGE_WAITING or not self.position:
            return NOT_STARTED
        if self.info.held:
            return HELD
        if action is RESIGN:
            return self.position.resign(sent.seat, entry.match_time_ms)
        # An action meant for the turn that timed out could also be legal in the next one.
        if (
            sent.HasField("seen_update")
            and sent.seen_update < self.seats[sent.seat].time_out_update
        ):
            return LATE
        return self.position.act(sent.seat, action, entry.match_time_ms)

    def _check_holder(self, entry: Entry, seat: int) -> None:
        holder = self.info.seats[seat].person.person_id if seat < self.table.players else ""
        if not holder or holder != entry.actor:
            raise InputError(coded("actor-not-seated", seat=seat))

    def _next_deadline(self, now_ms: int) -> int | None:
        if self.position and self.info.stage == STAGE_PLAYING and not self.info.held:
            return self.position.deadline_ms
        return now_ms if self._awaits_deal() or self._awaits_release() else None

    def _awaits_deal(self) -> bool:
        ready = self.info.stage == STAGE_WAITING and is_full(self.info) and not self.info.held
        return ready and not self.position

    def _awaits_release(self) -> bool:
        info = self.info
        return info.stage == STAGE_OVER and info.sealed and not (info.private or info.deal_open)


def check_seat(match: Match, seat: int | None) -> None:
    """Raises InputError unless it is one of the match's seats, or None for the spectators."""
    if seat is not None:
        check_seat_number(seat, match.table.players)
