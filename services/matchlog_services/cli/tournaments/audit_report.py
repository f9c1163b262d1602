"""Audits a tournament's export into a plain report, and prints it."""

from pathlib import Path

import msgspec

from matchlog.core.errors import InputError
from matchlog.core.text import quote
from matchlog.log.audit import audit_export
from matchlog.log.record import BrokenLog
from matchlog.tournament.archive import attributed_to
from matchlog.tournament.audit import AuditedTournament, audit_tournament
from matchlog.tournament.reports import schema
from matchlog.tournament.reports.encoding import to_data
from matchlog_services.cli.audit_report import (
    AuditOptions,
    Report,
    failure,
    hold_against,
    read_evidence,
    receipt_findings,
    require_named,
    require_promised,
)
from matchlog_services.cli.terminal import say
from matchlog_services.cli.tournaments.printing import notice_words, print_standings


def check_tournament(export: bytes, terms: AuditOptions) -> Report:
    try:
        if terms.rules_version:
            raise InputError("--rules is for matches, and this is a tournament's export")
        return _report(audit_tournament(export), terms)
    except (BrokenLog, InputError) as error:
        return failure(error)


def _report(audited: AuditedTournament, terms: AuditOptions) -> Report:
    for key in audited.public_keys:
        require_named(key, terms)
    require_promised(audited.report.seed_hash, terms)
    return {
        "passed": True,
        "tournament": to_data(audited.report),
        "entries": audited.entry_count,
        "matches": list(audited.matches),
        "public_keys": [key.hex() for key in audited.public_keys],
        "key_named": bool(terms.keys),
        "seed_hash_named": bool(terms.seed_hash),
        "receipts": [_check_receipt(audited, path, terms) for path in terms.receipts],
    }


def _check_receipt(audited: AuditedTournament, path: Path, terms: AuditOptions) -> Report:
    match_id = read_evidence(path).match_id
    if match_id not in audited.matches:
        raise InputError(f"{path} is about {quote(match_id)}, which is not in this export")
    with attributed_to(f"match {match_id}"):
        return hold_against(audit_export(audited.matches[match_id]), path, terms.keys)


def tell_tournament(report: Report) -> None:
    """Prints what a passed audit has shown, then the rulings and the standings."""
    event = msgspec.convert(report["tournament"], schema.Report)
    named = "that you named" if report["key_named"] else "that you did not name with --key"
    promised = "the one named" if report["seed_hash_named"] else "compare it with --seed-hash"
    deals = "the tournament's seed" if event.teams else "the seed that its match committed to"
    findings = [
        f"the {report['entries']} entries of {quote(event.name)} form one unbroken chain",
        f"each of its {len(report['matches'])} matches passes its own audit",
        "each has the seats, the options and the result that the tournament's log says",
        f"the tournament committed to the seed hash {event.seed_hash} ({promised})",
        f"every deal follows from {deals}",
        *(f"signed by a key {named}: {key}" for key in report["public_keys"]),
        *receipt_findings(report),
    ]
    for finding in findings:
        say(f"  {finding}")
    for notice in event.notices:
        if notice.kind != "announced":
            origin = f"by decision of {notice.by}" if notice.by else "automatically"
            say(f"  {origin}: {notice_words(notice)} {notice.reason}".rstrip(), "yellow")
    print_standings(event)
