"""Checks an export with no server: its signature, its chain, its seed, and every step."""

from collections.abc import Sequence
from dataclasses import dataclass

from matchlog.log.export import Export, parse_export
from matchlog.log.history import History
from matchlog.log.record import BrokenLog, Record
from matchlog.log.signing import BadSignature, sha256, verify
from matchlog.v1.log_pb2 import Entry, Trailer
from matchlog.v1.tournament_log_pb2 import TournamentEntry


@dataclass(frozen=True, slots=True)
class Audited:
    """An export that has passed."""

    export: Export
    history: History

    @property
    def public_key(self) -> bytes:
        """Whose word it is. Anyone can make a key, so compare it with the server's."""
        return self.export.trailer.public_key


def audit(data: bytes) -> Audited:
    """Raises BrokenLog if the file fails, and UnsupportedError if it cannot be checked here."""
    return audit_export(parse_export(data))


def audit_export(export: Export) -> Audited:
    count = len(export.entries)
    try:
        trailer = verify(export.trailer, Trailer)
    except BadSignature:
        raise BrokenLog(None, f"the trailer after entry {count - 1} is wrongly signed") from None
    entries = [Record.decode(data, index).entry for index, data in enumerate(export.entries)]
    # Before any rule is asked, or damage could pass for a game or a version that is not installed.
    check_chain(export.entries, entries, trailer)
    history = History.read(export.entries)
    info = history.head.info
    if info.match_id != trailer.match_id:
        raise BrokenLog(None, "the trailer was signed for another match")
    if info.commitment.public_key != export.trailer.public_key:
        raise BrokenLog(None, "the trailer is signed by another key than the one that dealt")
    return Audited(export, history)


def check_chain(
    stored: Sequence[bytes], entries: Sequence[Entry | TournamentEntry], trailer: Trailer
) -> None:
    """Walks back from the signed end, so that the entry that is named is one that was changed."""
    for index, entry in enumerate(entries):
        if entry.index != index:
            raise BrokenLog(index, f"entry {entry.index} is in its place")
    if len(entries) < trailer.entry_count or not entries:
        raise BrokenLog(
            len(entries), f"it is missing: the server signed {trailer.entry_count} entries"
        )
    if len(entries) > trailer.entry_count:
        raise BrokenLog(trailer.entry_count, "it comes after the last that the server signed")
    signed_hash = trailer.last_hash
    for entry in reversed(entries):
        if sha256(stored[entry.index]) != signed_hash:
            raise BrokenLog(entry.index, "it is not the entry that the server signed")
        signed_hash = entry.previous_hash
