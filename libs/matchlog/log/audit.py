"""Checks an export with no server: its signature, its chain, its seed, and every step."""

from dataclasses import dataclass

from matchlog.log.export import Export, parse_export
from matchlog.log.history import History
from matchlog.log.record import BrokenLog
from matchlog.log.signing import BadSignature, sha256, verify
from matchlog.v1.log_pb2 import Trailer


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
    if count < trailer.entry_count or count == 0:
        raise BrokenLog(count, f"it is missing: the server signed {trailer.entry_count} entries")
    if count > trailer.entry_count:
        raise BrokenLog(trailer.entry_count, "it comes after the last that the server signed")

    history = History.read(export.entries)
    info = history.head.info
    if sha256(export.entries[-1]) != trailer.last_hash or info.match_id != trailer.match_id:
        raise BrokenLog(count - 1, "it is not the last entry that the server signed")
    if info.commitment.public_key != export.trailer.public_key:
        raise BrokenLog(None, "the trailer is signed by another key than the one that dealt")
    return Audited(export, history)
