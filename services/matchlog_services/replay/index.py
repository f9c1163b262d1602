"""The searchable list of matches. It is read off the logs, so its file can be deleted at will."""

import asyncio
import contextlib
import re
import sqlite3
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import structlog
from nats.js import JetStreamContext

from matchlog.core.errors import InputError
from matchlog.log.info import note_entry, seat_names
from matchlog.runtime import subjects
from matchlog.runtime.errors import unavailable
from matchlog.runtime.store import Kind, LogStore, Stored
from matchlog.v1.log_pb2 import CopyMarker, Entry
from matchlog.v1.match_pb2 import STAGE_OVER, MatchInfo
from matchlog.v1.replay_pb2 import ListMatchesRequest, ListMatchesResponse

USUAL_PAGE, LARGEST_PAGE = 50, 200

_SCHEMA_VERSION = 1
_SCHEMA = """
CREATE TABLE progress (stream TEXT NOT NULL, sequence INTEGER NOT NULL);
CREATE TABLE matches (
    number INTEGER PRIMARY KEY,     -- in order of arrival
    match_id TEXT NOT NULL UNIQUE,
    import_length INTEGER,
    whole INTEGER NOT NULL DEFAULT 0,
    private INTEGER, game TEXT, stage INTEGER, names TEXT, wants_bots INTEGER,
    info BLOB NOT NULL DEFAULT x''
);
CREATE INDEX by_stage ON matches (stage, number);
CREATE INDEX wanting_bots ON matches (number) WHERE wants_bots;
"""
_LISTED_CAUSES = frozenset({"opened", "forked", "joined", "dealt", "released"})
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
        return cls(database or _create(path, identity), js)

    async def follow(self, store: LogStore) -> None:
        with contextlib.closing(self._db):
            async for stored in store.follow(self._sequence):
                self._note(stored)
                self._sequence = stored.sequence
                async with self._advanced:
                    self._advanced.notify_all()

    async def search(self, request: ListMatchesRequest, *, private: bool) -> ListMatchesResponse:
        size = min(request.page_size or USUAL_PAGE, LARGEST_PAGE)
        if not re.fullmatch(r"[0-9]{0,18}", request.page_token):
            raise InputError("the page token is not one that this server gave")
        stages = sorted(set(request.stages))[:8]
        filters: list[tuple[object, str, Sequence[object]]] = [
            (not private, "NOT private", []),
            (request.game, "game = ?", [request.game.lower()]),
            (stages, f"stage IN ({', '.join('?' * len(stages))})", stages),
            (request.player, "instr(names, ?)", [_folded(request.player)]),
            (request.wanting_bots, "wants_bots", []),
            (request.page_token, "number < ?", [int(request.page_token or 0)]),
        ]
        where = " AND ".join(["whole", *(clause for wanted, clause, _ in filters if wanted)])
        values = [value for wanted, _, values in filters if wanted for value in values]

        await self._catch_up()
        query = f"SELECT number, info FROM matches WHERE {where} ORDER BY number DESC LIMIT ?"
        rows = self._db.execute(query, [*values, size + 1]).fetchall()
        return ListMatchesResponse(
            matches=[MatchInfo.FromString(info) for _, info in rows[:size]],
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
            self._db.execute(
                "INSERT OR IGNORE INTO matches (match_id) VALUES (?)", [stored.match_id]
            )
            if entry:
                self._note_entry(stored, entry)
            elif (marker := CopyMarker.FromString(stored.data)).HasField("trailer"):
                update = "UPDATE matches SET import_length = ? WHERE match_id = ?"
                self._db.execute(update, [marker.length, stored.match_id])

    def _note_entry(self, stored: Stored, entry: Entry) -> None:
        query = "SELECT info, import_length FROM matches WHERE match_id = ?"
        data, import_length = self._db.execute(query, [stored.match_id]).fetchone()
        info = MatchInfo.FromString(data)
        note_entry(info, entry)
        info.imported = import_length is not None
        info.ClearField("options_json")
        info.ClearField("commitment")
        self._db.execute(
            "UPDATE matches SET (whole, private, game, stage, names, wants_bots, info)"
            " = (?, ?, ?, ?, ?, ?, ?) WHERE match_id = ?",
            [
                stored.kind == Kind.ENTRY or entry.index + 1 == import_length,
                info.private,
                info.game,
                info.stage,
                _folded("\n".join(seat_names(info))),
                info.stage != STAGE_OVER and any(seat.plan.bot for seat in info.seats),
                info.SerializeToString(),
                stored.match_id,
            ],
        )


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
            if database.execute(query, [identity, last_sequence]).fetchone():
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
