"""Audits one export into a plain report, in this process or in a worker."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matchlog.core.catalog import open_table
from matchlog.core.errors import InputError
from matchlog.core.text import quote, read_text
from matchlog.log.audit import Audited, audit
from matchlog.log.deal import commitment_to
from matchlog.log.evidence import check_evidence, parse_evidence
from matchlog.log.export import CutOff
from matchlog.log.history import History
from matchlog.log.record import BrokenLog
from matchlog.log.ruling_origin import origin_of
from matchlog.log.what_if import divergence_under
from matchlog.v1.evidence_pb2 import Evidence
from matchlog.v1.log_pb2 import RULING_ORIGIN_TOURNAMENT_VOID
from matchlog.v1.match_pb2 import STAGE_OVER

Report = dict[str, Any]
"""It has `passed`, or `error` if the export could not be checked."""


@dataclass(frozen=True, slots=True)
class AuditOptions:
    """What an audit checks besides the rules: keys, receipts, another rules version, the seed."""

    keys: Sequence[bytes] = ()
    receipts: Sequence[Path] = ()
    rules_version: int | None = None
    seed_hash: str = ""
    """In hex."""


def public_keys(texts: Sequence[str]) -> list[bytes]:
    words = [word for text in texts for word in text.replace(",", " ").split()]
    for word in words:
        if not re.fullmatch(r"[0-9a-fA-F]{64}", word):
            raise InputError(f"a public key is 64 hex digits, not {quote(word)}")
    return [bytes.fromhex(word) for word in words]


def check(export: bytes, terms: AuditOptions, expected_id: str | None = None) -> Report:
    try:
        return _report(audit(export), terms, expected_id)
    except CutOff as cut:
        return failure(cut) | {"problem": f"{cut}{_judge_whole_part(cut.entries)}"}
    except (BrokenLog, InputError) as error:
        return failure(error)


def failure(error: BrokenLog | InputError) -> Report:
    if isinstance(error, BrokenLog):
        return {"passed": False, "entry": error.index, "problem": str(error)}
    return {"error": str(error)}


def _judge_whole_part(entries: Sequence[bytes]) -> str:
    try:
        History.read(entries)
    except BrokenLog as error:
        return f", but fails at {error}"
    except InputError as error:
        return f", but cannot be checked: {error}"
    return ", and that far it follows the rules, though nothing signs it" if entries else ""


def require_named(key: bytes, terms: AuditOptions) -> None:
    if terms.keys and key not in terms.keys:
        raise BrokenLog(None, f"it is signed by a key that you did not name: {key.hex()}")


def require_promised(seed_hash: str, terms: AuditOptions) -> None:
    if terms.seed_hash not in ("", seed_hash):
        raise BrokenLog(0, f"its seed is not the one named, and has the hash {seed_hash}")


def _report(audited: Audited, terms: AuditOptions, expected_id: str | None) -> Report:
    history, key = audited.history, audited.public_key
    table, info = history.head.table, history.head.info
    if expected_id not in (None, info.match_id):
        raise BrokenLog(None, f"the server sent the log of {info.match_id} instead")
    require_named(key, terms)
    require_promised(commitment_to(info.match_id, history.head.seed).seed_hash.hex(), terms)
    actions = [record.entry for record in history.records if record.entry.HasField("action")]
    report = {
        "passed": True,
        "match_id": info.match_id,
        "rules": f"{table.game.title} rules version {table.rules_version}",
        "entries": len(history),
        "actions": len(actions),
        "refused": sum(entry.HasField("refusal") for entry in actions),
        "over": info.stage == STAGE_OVER,
        "caveats": list(_caveats(history)),
        "public_key": key.hex(),
        "key_named": bool(terms.keys),
        "receipts": [hold_against(audited, path, terms.keys) for path in terms.receipts],
    }
    if version := terms.rules_version:
        open_table(table.game, table.players, rules_version=version)
        divergence = divergence_under(history, version)
        report["changes"] = divergence and {"entry": divergence.index, "reason": divergence.reason}
    return report


def read_evidence(path: Path) -> Evidence:
    text = read_text(path)
    try:
        return parse_evidence(text)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _caveats(history: History) -> Iterator[str]:
    """Legal interventions that a reader should know of: forks, fresh deals and rulings."""
    for entry in (record.entry for record in history.records):
        if entry.opened.shared_deal:
            event = quote(entry.opened.tournament_id)
            yield f"the players added no randomness of their own: audit the tournament {event} too"
        if entry.HasField("forked"):
            yield f"entry {entry.index}: it was forked from {entry.forked.parent_id}"
        if entry.forked.fresh_deal or entry.ruling.take_back.fresh_deal:
            yield f"entry {entry.index}: the server alone dealt the hidden order afresh"
        if origin_of(entry) == RULING_ORIGIN_TOURNAMENT_VOID:
            yield f"entry {entry.index}: its tournament declared that it does not count"
        elif (kind := entry.ruling.WhichOneof("kind")) in ("take_back", "result", "call_time"):
            yield f"entry {entry.index}: an arbiter's ruling ({kind.replace('_', ' ')})"


def hold_against(audited: Audited, path: Path, keys: Sequence[bytes]) -> Report:
    evidence = read_evidence(path)
    try:
        count = len(check_evidence(audited, evidence, keys))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    indexes = {record.hash: record.entry.index for record in audited.history.records}
    marked = indexes.get(evidence.marked_entry_hash)
    return {"file": str(path), "count": count, "note": evidence.note, "marked_entry": marked}


def findings(report: Report) -> list[str]:
    """What a passed audit has shown, a sentence each."""
    actions = f"its actions ({report['actions']}, with {report['refused']} refused)"
    named = "the one named" if report["key_named"] else "not one that you named with --key"
    return [
        f"{report['entries']} entries form one unbroken chain",
        "the deal follows from the seed that the server committed to",
        f"{actions} play out the same under {report['rules']}",
        *report["caveats"],
        *([] if report["over"] else ["the match was not over when this log was taken"]),
        f"signed by the key {report['public_key']}",
        f"that key is {named}",
        *receipt_findings(report),
    ]


def receipt_findings(report: Report) -> list[str]:
    lines = []
    for file in report["receipts"]:
        lines.append(f"the log bears out all {file['count']} receipts in {file['file']}")
        if file["marked_entry"] is not None:
            lines.append(f"the player marked entry {file['marked_entry']}")
        if file["note"]:
            lines.append(f"their note: {file['note']}")
    return lines
