"""Judges a run by what its clients were told and by the exports. It looks inside no server."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from matchlog.log.audit import audit
from matchlog.log.record import BrokenLog
from matchlog.log.signing import verify
from matchlog.log.statements import receipt_for
from matchlog.log.updates import updates_after
from matchlog.tournament.audit import audit_tournament
from matchlog.v1.log_pb2 import Receipt

FINDINGS = ("lost", "duplicated", "forked", "gaps", "ran_out", "miscounted", "unsound", "errors")


@dataclass
class Played:
    """What the clients of one match have in hand."""

    match_id: str
    receipts: list = field(default_factory=list)
    actions_sent: Counter = field(default_factory=Counter)
    """By seat. A retry is the same action."""
    watched: list = field(default_factory=list)
    """A spectator's updates."""
    export: bytes = b""


@dataclass
class Evidence:
    matches: list = field(default_factory=list)
    tournaments: list = field(default_factory=list)
    """Each one's export, with the standings that the server showed."""
    rated_matches: Counter = field(default_factory=Counter)
    """By person, as the server showed."""
    errors: list = field(default_factory=list)
    """What a client could not sit out."""


@dataclass
class Findings:
    acknowledged: int = 0
    worst_charged_ms: int = 0
    """The most match time between two actions. The bots never take long, so it is the faults'."""
    counts: Counter = field(default_factory=lambda: Counter(dict.fromkeys(FINDINGS, 0)))
    details: list = field(default_factory=list)

    def note(self, kind, where, what):
        self.counts[kind] += 1
        self.details.append(f"{kind}: {where}: {what}")


def check(evidence, clock_ms):
    findings, histories = Findings(), {}
    for error in evidence.errors:
        findings.note("errors", "a client", error)
    for played in evidence.matches:
        try:
            history = histories[played.match_id] = audit(played.export).history
        except BrokenLog as error:
            findings.note("unsound", played.match_id, error if played.export else "no export")
            history = None
        _check_receipts(played, history, findings)
        if history:
            _check_once(played, history, findings)
            _check_stream(played, history, findings)
            _check_clock(history, clock_ms, findings)
    _check_standings(evidence.tournaments, histories, findings)
    _check_ratings(evidence.rated_matches, histories, findings)
    return findings


def _check_receipts(played, history, findings):
    records = history.records if history else []
    by_hash = {record.hash: record for record in records}
    requests = {record.entry.request_id for record in records} - {""}
    for receipt in (verify(signed, Receipt) for signed in played.receipts):
        findings.acknowledged += bool(receipt.request_id) and not receipt.action.startswith("join ")
        record = by_hash.get(receipt.entry_hash)
        if record and receipt_for(receipt.match_id, receipt.seat, record) == receipt:
            continue
        # The log has the request, or an end, but under another history than the one signed.
        elsewhere = history and (receipt.request_id in requests or not receipt.request_id)
        findings.note("forked" if elsewhere else "lost", played.match_id, repr(receipt.action))


def _check_once(played, history, findings):
    """The audit refuses a repeated request id. This finds a repeat under any other."""
    actions = (record.entry.action for record in history.records if record.entry.HasField("action"))
    logged = Counter(action.seat for action in actions)
    for seat, sent in played.actions_sent.items():
        for _ in range(logged[seat] - sent):
            findings.note("duplicated", played.match_id, f"seat {seat} sent {sent} actions")


def _check_stream(played, history, findings):
    seen = [(update.number, list(update.events)) for update in played.watched]
    logged = [(update.number, list(update.events)) for update in updates_after(history, None, 0)]
    if not seen or seen != logged[: len(seen)] or not played.watched[-1].result:
        findings.note("gaps", played.match_id, f"{len(seen)} updates differ from the log's")


def _check_clock(history, clock_ms, findings):
    times = [0]
    for entry in (record.entry for record in history.records):
        if entry.HasField("action") or entry.HasField("result"):
            times.append(entry.match_time_ms)
        if entry.HasField("result"):
            break
    charged_ms = max((later - sooner for sooner, later in pairwise(times)), default=0)
    findings.worst_charged_ms = max(findings.worst_charged_ms, charged_ms)
    info, game = history.head.info, history.head.table.game
    # A team's sand runs out in any case. A turn's clock does only if somebody was kept waiting.
    timed_out = any(record.entry.HasField("timed_out") for record in history.records)
    if charged_ms >= clock_ms or (timed_out and game.name != "magic-maze"):
        findings.note("ran_out", info.match_id, f"{charged_ms} ms passed between two actions")


def _check_standings(tournaments, histories, findings):
    for export, shown in tournaments:
        try:
            audited = audit_tournament(export)
        except BrokenLog as error:
            findings.note("unsound", "a tournament", error)
            continue
        earned = Counter()
        for match_id in audited.matches.keys() & histories.keys():
            info = histories[match_id].head.info
            places = info.result.places
            for seat, own, other in zip(info.seats, places, places[::-1], strict=True):
                earned[seat.person.name] += 0.5 if own == other else own < other
        if dict(earned) != {row["name"]: row["points"] for row in shown}:
            findings.note("miscounted", "a tournament", f"its matches give {dict(earned)}")


def _check_ratings(shown, histories, findings):
    played = rated_matches(history.head for history in histories.values())
    for person_id in played.keys() | shown.keys():
        if played[person_id] != shown[person_id]:
            what = f"rated for {shown[person_id]} matches of {played[person_id]}"
            findings.note("miscounted", person_id, what)


def rated_matches(matches):
    return Counter(
        seat.person.person_id
        for match in matches
        if not match.table.game.cooperative and not any(one.plan.bot for one in match.info.seats)
        for seat in match.info.seats
    )
