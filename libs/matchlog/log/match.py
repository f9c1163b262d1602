"""The state of a match after some entry, and the one function that takes it to the next.

A writer and an auditor both go through `judge`. It takes an entry's cause and stamp, checks that
they may come next, and fills in all that follows from them. The writer then stores the entry; the
auditor compares it with the one that was stored. What `judge` holds to:

- Match time never goes back, and stands still while a seat is empty or an arbiter has paused it.
- No entry is stamped past the deadline of the one before, and no action at it: the time-out comes
  first, stamped with the deadline itself.
- A refused action changes nothing, so a writer may still decide not to keep it.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from matchlog.core.catalog import find_game, open_table, parse_options
from matchlog.core.errors import InputError, UnsupportedError, check_seat_number
from matchlog.core.facts import Effect, Refusal
from matchlog.core.game import DEAL_BYTES, AnyGame, AnyPosition, Table
from matchlog.log.deal import RANDOMNESS_BYTES, SEED_BYTES, commitment_to, mix_deal
from matchlog.log.identifiers import clean_name, game_of, is_match_id
from matchlog.log.info import is_arbiter, is_full, is_running, note_entry
from matchlog.log.record import (
    FORMAT_VERSION,
    BrokenLog,
    Record,
    store_effect,
    store_refusal,
    store_result,
)
from matchlog.log.rulings import Past, apply_ruling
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
    time_out_update: int = 0
    """The number of the seat's update that told of the latest time-out or takeback."""
    silent_since_time_out: bool = False


def parse_action(game: AnyGame, text: str) -> Any:
    """Returns the game's action, or RESIGN. Raises InputError for anything else."""
    if len(text) > MAX_ACTION_CHARS:
        raise InputError(f"an action has at most {MAX_ACTION_CHARS} characters, not {len(text)}")
    return RESIGN if text.strip().lower() == RESIGN else game.parse(text)


def is_visible(entry: Entry, seat: int | None) -> bool:
    """Whether an entry gives an update to a seat or, with None, to the spectators."""
    seats = _kept_to(entry)
    return seats is None or seat in seats


def _kept_to(entry: Entry) -> set[int] | None:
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
            raise UnsupportedError(f"log format {opened.format_version} needs a newer matchlog")
        game, players = find_game(opened.game), len(opened.seats)
        options = parse_options(opened.options_json)
        self.table: Table[Any] = open_table(game, players, options, opened.rules_version)
        self.seed = opened.seed
        self.info = MatchInfo()
        self.position: AnyPosition | None = None
        self.seats = [SeatState() for _ in range(players)]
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

    def time_at(self, wall_ms: int) -> int:
        """The match time at a wall time. A clock that is behind the last writer's adds none."""
        entry = self.last.entry
        if not is_running(self.info):
            return entry.match_time_ms
        return min(entry.match_time_ms + max(0, wall_ms - entry.wall_time_ms), _LAST_TIME_MS)

    def shown_time_at(self, wall_ms: int) -> int:
        """What clients' clocks show, which stop at the end."""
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
        cause = entry.WhichOneof("cause")
        if cause is None:
            raise UnsupportedError(f"entry {self.length} has a cause that needs a newer matchlog")
        if cause == "ruling" and entry.ruling.WhichOneof("kind") is None:
            raise UnsupportedError(f"entry {self.length} has a ruling that needs a newer matchlog")
        self._require((cause == "opened") == (self.length == 0), "only entry 0 opens the match")
        if self.length:
            self._check_stamp(entry, cause)
        try:
            outcome = self._apply(entry, cause, past)
        except (InputError, BadSignature) as error:
            raise BrokenLog(self.length, str(error)) from None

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
        seats = _kept_to(entry)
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
        now_ms, before_ms = entry.match_time_ms, self.last.entry.match_time_ms
        self._require(now_ms >= before_ms, f"time runs back from {before_ms} to {now_ms} ms")
        self._require(now_ms <= _LAST_TIME_MS, "its time is beyond any match's")
        if not is_running(self.info):
            self._require(now_ms == before_ms, "time passed while it should have stood still")
        if self.deadline_ms is not None:
            in_time = now_ms < self.deadline_ms if cause == "action" else now_ms <= self.deadline_ms
            self._require(
                in_time, f"it is stamped {now_ms} ms; {self.deadline_ms} was the deadline"
            )

    def _apply(self, entry: Entry, cause: str, past: Past) -> Sequence[Effect] | Refusal:
        stage = self.info.stage
        match cause:
            case "opened":
                self._require(len(self.seed) == SEED_BYTES, f"the seed is not {SEED_BYTES} bytes")
                self._require(entry.match_time_ms == 0, "match time does not start at 0")
                self._require(entry.opened.format_version > 0, "it has no format version")
                alone = entry.opened.shared_deal and not entry.opened.tournament_id
                self._require(not alone, "it shares no event's deal")
                self._check_start(entry.opened)
            case "forked":
                self._require(stage != STAGE_OVER, "a match that is over cannot be forked")
                self._fork(entry.forked)
            case "handed_over":
                self._require(self._rerunning, "there is no rerun to end")
                self._rerunning = False
            case "joined":
                self._join(entry)
            case "dealt":
                self._require(self._awaits_deal(), "it is no time to deal")
                self.position, effects = self.table.game.start(self.table, self.deal, {})
                return effects
            case "action":
                return self._act(entry.action, entry)
            case "timed_out":
                due = stage == STAGE_PLAYING and entry.match_time_ms == self.deadline_ms
                self._require(due, "no clock ran out at that time")
                assert self.position
                return self.position.expire()
            case "called":
                self._check_holder(entry, entry.called.seat)
            case "ruling":
                return apply_ruling(self, entry, past)
            case "inspected":
                self._require(is_arbiter(self.info, entry.actor), "its actor is no arbiter")
            case "released":
                self._require(self._awaits_release(), "it is no time to release the match")
        return ()

    def _check_start(self, start: Opened | Forked) -> None:
        self._require(game_of(start.match_id) == self.table.game.name, "its id names another game")
        self._require(len(start.seats) == self.table.players, "the number of seats changed")
        self._ids |= {start.match_id}
        committed = verify(start.commitment, Commitment)
        self._require(
            committed == commitment_to(start.match_id, self.seed),
            "the seed is not the one that the server committed to",
        )

    def _fork(self, forked: Forked) -> None:
        # Or a server could fork a match into itself, and deal it afresh under the same id.
        self._require(forked.match_id not in self._ids, "the fork has no id of its own")
        self._require(is_match_id(forked.parent_id), "it names no parent")
        self._check_start(forked)
        self._rerunning = forked.rerun
        if forked.rerun or forked.fresh_deal:
            self._require(self.position is not None, "the match has not been dealt")
            self._require(len(forked.fresh_deal) in (0, DEAL_BYTES), "its deal is cut or padded")
        if self.position and forked.fresh_deal:
            self.position.redeal(forked.fresh_deal)

    def _join(self, entry: Entry) -> None:
        joined, seats = entry.joined, self.info.seats
        free = joined.seat < len(seats) and not seats[joined.seat].HasField("person")
        self._require(free and self.info.stage != STAGE_OVER, f"seat {joined.seat} is not free")
        kept_for = seats[joined.seat].plan.person.person_id
        self._require(kept_for in ("", entry.actor), f"seat {joined.seat} is kept for another")
        self._require(len(joined.randomness) == RANDOMNESS_BYTES, "its randomness is cut or padded")
        self._require(clean_name(joined.name) == joined.name, "its name is not in its stored form")
        self._require(
            self.info.private or not is_arbiter(self.info, entry.actor), "an arbiter took a seat"
        )
        if not self.position and not self.info.shared_deal:
            self.seats[joined.seat].randomness = joined.randomness

    def _act(self, sent: Action, entry: Entry) -> Sequence[Effect] | Refusal:
        self._check_holder(entry, sent.seat)
        action = parse_action(self.table.game, sent.text)
        over = self.info.stage == STAGE_OVER
        # The game answers for its own end, after which it may still allow chat.
        if over and (action is RESIGN or not self.position or not self.position.result):
            return OVER
        if self.info.stage == STAGE_WAITING or not self.position:
            return NOT_STARTED
        if self.info.held:
            return HELD
        if action is RESIGN:
            return self.position.resign(sent.seat, entry.match_time_ms)
        # What was meant for the turn that timed out may be just as legal in the next one.
        if (
            sent.HasField("seen_update")
            and sent.seen_update < self.seats[sent.seat].time_out_update
        ):
            return LATE
        return self.position.act(sent.seat, action, entry.match_time_ms)

    def _check_holder(self, entry: Entry, seat: int) -> None:
        holder = self.info.seats[seat].person.person_id if seat < self.table.players else ""
        self._require(holder == entry.actor != "", f"its actor does not hold seat {seat}")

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

    def _require(self, holds: bool, problem: str) -> None:
        if not holds:
            raise BrokenLog(self.length, problem)


def check_seat(match: Match, seat: int | None) -> None:
    """Raises InputError unless it is one of the match's seats, or None for the spectators."""
    if seat is not None:
        check_seat_number(seat, match.table.players)
