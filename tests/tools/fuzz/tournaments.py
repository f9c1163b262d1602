"""The audit of a tournament's log, with its chain mended and signed again."""

import contextlib

from google.protobuf.message import DecodeError

from matchlog.core.errors import InputError
from matchlog.log.deal import commit
from matchlog.log.record import BrokenLog
from matchlog.log.ruling_origin import ORGANIZER_ID
from matchlog.log.signing import Signer, sha256
from matchlog.tournament import Tournament, apply, stamp
from matchlog.tournament.archive import sign_archive
from matchlog.tournament.audit import audit_tournament
from matchlog.tournament.commands import directing, registration, results, scheduling
from matchlog.tournament.formats import pairing
from matchlog.tournament.settings import DUPLICATE, FORMATS, SWISS, Settings
from matchlog.v1.log_pb2 import Result
from matchlog.v1.tournament_log_pb2 import TournamentEntry as Entry

BETWEEN_ENTRIES = b"\n--entry--\n"
SIGNER = Signer()


def read_tournament(data):
    chain = []
    for part in data.split(BETWEEN_ENTRIES):
        with contextlib.suppress(DecodeError):
            entry = Entry.FromString(part)
            entry.index, entry.previous_hash = len(chain), sha256(chain[-1]) if chain else b""
            if not chain:
                created = entry.created
                created.commitment.CopyFrom(commit(SIGNER, created.tournament_id, created.seed))
            chain.append(entry.SerializeToString())
    with contextlib.suppress(BrokenLog, InputError):
        return chain and audit_tournament(sign_archive(SIGNER, chain, []).to_bytes())


def tournament_seeds():
    for name in FORMATS:
        game = "mine-map" if name == DUPLICATE else "volt"
        settings = Settings(game=game, format=name, rounds=2, top_cut=2 if name == SWISS else 0)
        yield BETWEEN_ENTRIES.join(_ruled_event(settings))


def _ruled_event(settings):
    """Each result is a ruling, so the export needs no match."""
    tournament, entries = Tournament(), []

    def append(entry):
        entry.actor = ORGANIZER_ID
        entries.append(entry.SerializeToString())
        apply(tournament, stamp(tournament, entry, 0))

    append(registration.create("fuzzed", settings, bytes(32)))
    append(registration.register(tournament, [Entry.Registration(name=name) for name in "ABCDE"]))
    if tournament.duplicate:
        append(registration.draw_teams(tournament))
    while not pairing.finished(tournament):
        append(directing.pair(tournament))
        append(directing.start(tournament))
        for opening in scheduling.pending(tournament).to_open:
            result = Result(places=[1, 2], rank=[len(entries)])
            append(results.correct(tournament, opening.key, result, "Ruled"))
    return entries
