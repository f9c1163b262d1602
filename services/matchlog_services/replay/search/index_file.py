"""The listings in SQLite. No call reads more of the file than it needs, so damage shows on use."""

import errno
import sqlite3
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from google.protobuf.message import DecodeError

from matchlog.core.errors import InputError
from matchlog.runtime.projections.checkpoints import Checkpoint
from matchlog.v1.internal_pb2 import EarlierFacts
from matchlog.v1.match_pb2 import MatchInfo
from matchlog.v1.replay_pb2 import ListMatchesRequest
from matchlog_services.replay.search.listing import Listing, folded, searchable_names
from matchlog_services.replay.search.terms import query_for, terms_of

# To delete a match's terms, they are computed again. So they must come out the same as before.
_VERSION = f"6 {unicodedata.unidata_version}"
_SCHEMA = f"""
BEGIN;
CREATE TABLE progress (version TEXT NOT NULL, sequence INTEGER NOT NULL, digest BLOB NOT NULL);
INSERT INTO progress VALUES ('{_VERSION}', 0, x'');
CREATE TABLE matches (
    number INTEGER PRIMARY KEY, match_id TEXT NOT NULL UNIQUE, info BLOB NOT NULL,
    earlier BLOB NOT NULL, moved INTEGER, whole INTEGER,
    private INTEGER, names TEXT, wants_bots INTEGER,
    stage INTEGER, next_stage_ms INTEGER  -- The stage in its terms, and when that is outdated.
);
CREATE INDEX by_next_stage ON matches (next_stage_ms) WHERE next_stage_ms IS NOT NULL;
CREATE INDEX wanting_bots ON matches (moved) WHERE wants_bots;
CREATE VIRTUAL TABLE terms USING fts5 (
    words, content = '', detail = none, columnsize = 0, tokenize = ascii
);
COMMIT;
"""
_LISTING = "number, match_id, info, earlier, moved, whole"
_BEYOND_ALL = 1 << 62
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR", "SQLITE_CONSTRAINT")

FILE_ERRORS = (sqlite3.Error, OSError, DecodeError)


class IndexFile:
    """Any call may raise one of FILE_ERRORS. Then close it, and see `is_damage`."""

    def __init__(self, path: Path | None) -> None:
        self._db = sqlite3.connect(path or ":memory:")

    def prepare(self) -> Checkpoint | None:
        """Creates the tables in a new file. Returns None for a file of another version."""
        self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        if not self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
            self._db.executescript(_SCHEMA)
        query = "SELECT sequence, digest FROM progress WHERE version = ?"
        row = self._db.execute(query, [_VERSION]).fetchone()
        return Checkpoint(*row) if row else None

    def close(self) -> None:
        self._db.close()

    def last_number(self) -> int:
        return self._db.execute("SELECT max(number) FROM matches").fetchone()[0] or 0

    def last_move(self) -> int:
        """The sequence of the newest milestone among the matches that want bots."""
        return (
            self._db.execute("SELECT max(moved) FROM matches WHERE wants_bots").fetchone()[0] or 0
        )

    def find(self, match_id: str) -> Listing | None:
        return next(iter(self._listings("matches WHERE match_id = ?", [match_id])), None)

    def write(self, changed: Iterable[Listing], checkpoint: Checkpoint, now_ms: int) -> None:
        with self._db:
            self._replace(changed, now_ms)
            progress = [checkpoint.sequence, checkpoint.digest]
            self._db.execute("UPDATE progress SET sequence = ?, digest = ?", progress)

    def refresh_stages(self, now_ms: int) -> list[Listing]:
        """Returns the matches whose stage has changed with time alone."""
        with self._db:
            self._replace(
                due := self._listings("matches WHERE next_stage_ms <= ?", [now_ms]), now_ms
            )
        return due

    def search(self, request: ListMatchesRequest, most: int, *, private_too: bool) -> list[Listing]:
        """Newest first."""
        source, order = "matches", "number"
        if query := query_for(request):
            source, order = (
                "terms(:query) CROSS JOIN matches ON number = terms.rowid",
                "terms.rowid",
            )
        elif request.wanting_bots:
            source = "matches INDEXED BY wanting_bots"
        clauses = {
            f"whole AND {order} < :before": True,
            "NOT private": not private_too,
            "instr(names, :player)": request.player,
            "wants_bots AND moved > :moved": request.wanting_bots,
        }
        conditions = " AND ".join(clause for clause, wanted in clauses.items() if wanted)
        return self._listings(
            f"{source} WHERE {conditions} ORDER BY {order} DESC LIMIT :most",
            {
                "query": query,
                "before": int(request.page_token or _BEYOND_ALL),
                "player": folded(request.player),
                "moved": min(request.moved_after, _BEYOND_ALL),
                "most": most,
            },
        )

    def _listings(self, source: str, values: list[Any] | dict[str, Any]) -> list[Listing]:
        return list(map(_listing_of, self._db.execute(f"SELECT {_LISTING} FROM {source}", values)))

    def _replace(self, listings: Iterable[Listing], now_ms: int) -> None:
        # In order, or the full-text index would start a new segment for each.
        for one in sorted(listings, key=lambda listing: listing.number):
            query = f"SELECT stage, {_LISTING} FROM matches WHERE number = ?"
            old_stage, *old = self._db.execute(query, [one.number]).fetchone() or (0,)
            stage = one.stage_at(now_ms)
            before = terms_of(_listing_of(old), old_stage) if old else ""
            if before != (terms := terms_of(one, stage)):
                if before:
                    delete = "INSERT INTO terms (terms, rowid, words) VALUES ('delete', ?, ?)"
                    self._db.execute(delete, [one.number, before])
                insert = "INSERT INTO terms (rowid, words) VALUES (?, ?)"
                self._db.execute(insert, [one.number, terms])
            row = [
                *(one.number, one.match_id, one.info.SerializeToString()),
                *(one.earlier.SerializeToString(), one.moved, one.whole),
                *(one.info.private, searchable_names(one.info), one.wants_bots),
                *(stage, one.next_stage_ms(now_ms)),
            ]
            self._db.execute(f"REPLACE INTO matches VALUES ({', '.join('?' * len(row))})", row)


def _listing_of(row: Iterable[Any]) -> Listing:
    number, match_id, info, earlier, moved, whole = row
    return Listing(
        number, match_id, MatchInfo.FromString(info), moved, whole, EarlierFacts.FromString(earlier)
    )


def is_damage(error: Exception) -> bool:
    """Whether the file must go. Other trouble, such as a full disk, leaves it as last committed."""
    if isinstance(error, OSError):
        return False
    return getattr(error, "sqlite_errorname", _DAMAGE[0]).startswith(_DAMAGE)


def discard(path: Path | None) -> None:
    for suffix in ("-wal", "-shm", "") if path else ():
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def require_writable(path: Path) -> None:
    """A full disk is no mistake in the path, so the service starts all the same."""
    try:
        path.open("ab").close()
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise InputError(f"cannot keep the index in {path}: {error.strerror}") from None
