"""The searchable list of matches. It is read off the logs, so its file can be deleted at will."""

import asyncio
import contextlib
import re
import sqlite3
import unicodedata
from pathlib import Path
from typing import Self

import structlog
from nats.js import JetStreamContext

from matchlog.core.errors import InputError
from matchlog.log.info import note_entry, seat_names
from matchlog.log.veil import Veil
from matchlog.runtime import subjects
from matchlog.runtime.access import is_insider
from matchlog.runtime.clock import wall_ms
from matchlog.runtime.errors import unavailable
from matchlog.runtime.store import Kind, LogStore, Stored
from matchlog.v1.internal_pb2 import Grant
from matchlog.v1.log_pb2 import CopyMarker, Entry
from matchlog.v1.match_pb2 import STAGE_OVER, STAGE_PLAYING, STAGE_WAITING, MatchInfo
from matchlog.v1.matchmaking_pb2 import ROLE_HOUSE_BOT
from matchlog.v1.replay_pb2 import ListMatchesRequest, ListMatchesResponse

USUAL_PAGE, LARGEST_PAGE = 50, 200

_SCHEMA_VERSION = 3
_SCHEMA = """
CREATE TABLE progress (stream TEXT NOT NULL, sequence INTEGER NOT NULL);
CREATE TABLE matches (
    number INTEGER PRIMARY KEY,     -- in order of arrival
    match_id TEXT NOT NULL UNIQUE,
    import_length INTEGER,
    whole INTEGER NOT NULL DEFAULT 0,
    private INTEGER, game TEXT, parent_id TEXT, names TEXT, wants_bots INTEGER,
    -- The wall times from which spectators may know, which a broadcast delay puts off.
    playing_from INTEGER, over_from INTEGER, released_from INTEGER,
    info BLOB NOT NULL DEFAULT x''
);
CREATE TABLE seats (                -- held or kept
    number INTEGER NOT NULL, person_id TEXT NOT NULL, PRIMARY KEY (number, person_id)
) WITHOUT ROWID;
CREATE INDEX by_person ON seats (person_id);
CREATE INDEX by_parent ON matches (parent_id);
CREATE INDEX by_end ON matches (over_from);
CREATE INDEX wanting_bots ON matches (number) WHERE wants_bots;
"""
_LISTED_CAUSES = frozenset(
    {"opened", "forked", "joined", "dealt", "released", "called", "ruling", "handed_over"}
)
_IN_STAGE = {
    STAGE_WAITING: "over_from > :now AND playing_from > :now",
    STAGE_PLAYING: "over_from > :now AND playing_from <= :now",
    STAGE_OVER: "+over_from <= :now",  # Nearly all are, so the plus keeps SQLite off the index.
}
_NEVER = 1 << 62
_CATCH_UP_SECONDS = 5.0

log = structlog.get_logger()


class Index:
    def __init__(self, database: sqlite3.Connection, js: JetStreamContext) -> None:
        self._db = database
        self._js = js
        self._sequence: int = database.execute("SELECT sequence FROM progress").fetchone()[0]
        self._advanced = asyncio.Condition()

    @classmethod
    async def open(cls, path: Path | None, js: JetStreamContext) -> Self:
        """Starts afresh if the file is missing, damaged, or was made from other logs."""
        stream = await js.stream_info(subjects.MATCHES_STREAM)
        identity = f"{_SCHEMA_VERSION} {stream.created}"
        database = path and _reopen(path, identity, stream.state.last_seq)
        try:
            return cls(database or _create(path, identity), js)
        except (OSError, sqlite3.OperationalError) as error:
            raise InputError(f"cannot keep the index in {path}: {error}") from None

    async def follow(self, store: LogStore) -> None:
        with contextlib.closing(self._db):
            async for stored in store.follow(self._sequence):
                self._note(stored)
                self._sequence = stored.sequence
                async with self._advanced:
                    self._advanced.notify_all()

    async def search(
        self, request: ListMatchesRequest, veil: Veil, caller: Grant
    ) -> ListMatchesResponse:
        size = min(request.page_size or USUAL_PAGE, LARGEST_PAGE)
        if not re.fullmatch(r"[0-9]{0,18}", request.page_token):
            raise InputError("the page token is not one that this server gave")
        stages = " OR ".join(_IN_STAGE.get(stage, "0") for stage in sorted(set(request.stages))[:8])
        clauses = {
            "whole": True,
            "NOT private": caller.role != ROLE_HOUSE_BOT,
            "game = :game": request.game,
            "parent_id = :parent": request.parent_id,
            f"({stages})": stages,
            "instr(names, :player)": request.player,
            "number IN (SELECT number FROM seats WHERE person_id = :person)": request.person_id,
            "wants_bots": request.wanting_bots,
            "number < :before": request.page_token,
        }
        await self._catch_up()
        now_ms, player = wall_ms(), _folded(request.player)
        rows = self._db.execute(
            "SELECT number, info, playing_from, over_from, released_from FROM matches"
            f" WHERE {' AND '.join(clause for clause, wanted in clauses.items() if wanted)}"
            " ORDER BY number DESC LIMIT :most",
            {
                "game": request.game.lower(),
                "parent": request.parent_id,
                "player": player,
                "person": request.person_id,
                "before": int(request.page_token or 0),
                "now": now_ms,
                "most": size + 1,
            },
        ).fetchall()
        shown = [veil.cover(_as_known_at(now_ms, *row[1:])) for row in rows[:size]]
        named = [info for info in shown if player in _searchable(info)]  # Not by a hidden name.
        return ListMatchesResponse(
            matches=[info for info in named if not _gives_away_a_result(info, caller, now_ms)],
            next_page_token=str(rows[size - 1][0]) if len(rows) > size else "",
        )

    async def _catch_up(self) -> None:
        """So that whoever has just made a match finds it."""
        wanted = (await self._js.stream_info(subjects.MATCHES_STREAM)).state.last_seq
        try:
            async with asyncio.timeout(_CATCH_UP_SECONDS), self._advanced:
                await self._advanced.wait_for(lambda: self._sequence >= wanted)
        except TimeoutError:
            raise unavailable("the list of matches is being rebuilt") from None

    def _note(self, stored: Stored) -> None:
        entry = None if stored.kind == Kind.COPY_MARKER else Entry.FromString(stored.data)
        if entry and stored.kind == Kind.ENTRY and not _changes_listing(entry):
            return
        with self._db:
            self._db.execute("UPDATE progress SET sequence = ?", [stored.sequence])
            self._db.execute("INSERT OR IGNORE INTO matches (match_id) VALUES (?)", [stored.log_id])
            if entry:
                self._note_entry(stored, entry)
            elif (marker := CopyMarker.FromString(stored.data)).HasField("trailer"):
                update = "UPDATE matches SET import_length = ? WHERE match_id = ?"
                self._db.execute(update, [marker.length, stored.log_id])

    def _note_entry(self, stored: Stored, entry: Entry) -> None:
        number, data, import_length, *known_from = self._db.execute(
            "SELECT number, info, import_length, playing_from, over_from, released_from"
            " FROM matches WHERE match_id = ?",
            [stored.log_id],
        ).fetchone()
        info = MatchInfo.FromString(data)
        note_entry(info, entry)
        info.imported = import_length is not None
        info.ClearField("options_json")
        info.ClearField("commitment")
        delay_ms = 0 if stored.kind == Kind.COPIED_ENTRY else info.broadcast_delay_ms
        public_ms = entry.wall_time_ms + delay_ms if delay_ms else 0
        begun = info.stage != STAGE_WAITING or bool(delay_ms and entry.position_hash)
        reached = (begun, info.stage == STAGE_OVER, not info.sealed)
        self._db.execute(
            "UPDATE matches SET (whole, private, parent_id, game, names, wants_bots, info,"
            " playing_from, over_from, released_from) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            " WHERE match_id = ?",
            [
                stored.kind == Kind.ENTRY or entry.index + 1 == import_length,
                info.private,
                info.parent_id,
                info.game,
                _searchable(info),
                info.stage != STAGE_OVER and any(seat.plan.bot for seat in info.seats),
                info.SerializeToString(),
                *(
                    min(since, public_ms) if is_reached else _NEVER
                    for since, is_reached in zip(known_from, reached, strict=True)
                ),
                stored.log_id,
            ],
        )
        if stored.kind == Kind.ENTRY:  # An import's ids are another server's, and prove nothing.
            people = {one.person.person_id or one.plan.person.person_id for one in info.seats}
            self._db.execute("DELETE FROM seats WHERE number = ?", [number])
            rows = [(number, person_id) for person_id in people if person_id]
            self._db.executemany("INSERT INTO seats VALUES (?, ?)", rows)


def _as_known_at(
    now_ms: int, data: bytes, playing_from: int, over_from: int, released_from: int
) -> MatchInfo:
    info = MatchInfo.FromString(data)
    info.sealed = now_ms < released_from
    if info.sealed and info.broadcast_delay_ms:  # Only the present is kept, and it is too soon.
        info.held, info.deal_open, info.boards_hidden = False, info.shared_deal, info.shared_deal
        del info.calling_seats[:]
    if now_ms < over_from:
        info.stage = STAGE_WAITING if now_ms < playing_from else STAGE_PLAYING
        info.ClearField("result")
    return info


def _gives_away_a_result(info: MatchInfo, caller: Grant, now_ms: int) -> bool:
    """Who sits at a tournament's new table tells who won the last, so that waits for the delay."""
    if (
        not info.tournament_id
        or info.imported
        or now_ms >= info.created_ms + info.broadcast_delay_ms
    ):
        return False
    own = any(seat.plan.person.person_id == caller.person.person_id != "" for seat in info.seats)
    return not (own or is_insider(caller, info) or caller.role == ROLE_HOUSE_BOT)


def _searchable(info: MatchInfo) -> str:
    return _folded("\n".join(seat_names(info)))


def _changes_listing(entry: Entry) -> bool:
    return entry.WhichOneof("cause") in _LISTED_CAUSES or entry.HasField("result")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text.casefold())


def _connect(path: Path | None) -> sqlite3.Connection:
    database = sqlite3.connect(path or ":memory:")
    database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
    return database


def _reopen(path: Path, identity: str, last_sequence: int) -> sqlite3.Connection | None:
    with contextlib.suppress(sqlite3.DatabaseError):
        database = _connect(path)
        query = "SELECT 1 FROM progress WHERE stream = ? AND sequence <= ?"
        with contextlib.ExitStack() as unless_kept:
            unless_kept.callback(database.close)
            current = database.execute(query, [identity, last_sequence]).fetchone()
            if current and database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
                unless_kept.pop_all()
                return database
    return None


def _create(path: Path | None, identity: str) -> sqlite3.Connection:
    log.info("building the index of matches")
    for suffix in ("", "-wal", "-shm") if path else ():
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    database = _connect(path)
    database.executescript(_SCHEMA)
    with database:
        database.execute("INSERT INTO progress VALUES (?, 0)", [identity])
    return database
