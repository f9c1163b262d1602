"""A verifier in another language, written from the format's page, agrees with the audit."""

import base64
import gzip
import json
import shutil
import subprocess
from pathlib import Path

import pytest

from matchlog.log.audit import audit
from matchlog.log.deal import commit
from matchlog.log.export import Export
from matchlog.log.history import History
from matchlog.log.record import BrokenLog
from matchlog.log.signing import Signer, sha256
from matchlog.log.statements import trailer_for
from matchlog.v1.log_pb2 import Entry, Forked, Receipt, SeatPlan, Trailer
from tests.compatibility.logs.record import HERE as RECORDED
from tests.compatibility.logs.record import SUFFIX
from tests.libs.log.recorded import short_match

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="the verifier needs Node.js")

VERIFIER = Path(__file__).with_name("verify.mjs")
RECORDER = short_match(names=["Ada", "보라"])
EXPORT = RECORDER.export()
DATA = EXPORT.to_bytes()
HEADER, *LINES, TRAILER = DATA.splitlines(keepends=True)
MATCH_ID = RECORDER.history.head.info.match_id
FORK_ID, OTHER_ID = "volt-aaaaaaaaaaaa", "volt-bbbbbbbbbbbb"


@pytest.fixture
def verify(tmp_path):
    """Gives the verdict on each export, from one run of Node."""

    def run(exports):
        paths = [tmp_path / f"{number}.matchlog" for number in range(len(exports))]
        for path, data in zip(paths, exports, strict=True):
            path.write_bytes(data)
        done = subprocess.run(["node", VERIFIER, *paths], capture_output=True, check=False)
        verdicts = [json.loads(line) for line in done.stdout.splitlines()]
        assert len(verdicts) == len(exports), done.stderr
        assert done.returncode == (not all(verdict["sound"] for verdict in verdicts))
        return verdicts

    return run


def fork(parent, at, match_id):
    """As on another server, with a key of its own."""
    signer, seed = Signer(), RECORDER.history.head.seed
    history = History.read(parent.entries[: at + 1])
    forked = Forked(
        match_id=match_id,
        parent_id=Trailer.FromString(parent.trailer.body).match_id,
        seats=[SeatPlan()] * 2,
        commitment=commit(signer, match_id, seed),
    )
    entry = Entry(match_time_ms=history.head.last.entry.match_time_ms, forked=forked)
    history.commit(history.propose(entry))
    return Export([record.data for record in history.records], signer.sign(trailer_for(history)))


def signed_again(change=None, signer=RECORDER.signer, export=EXPORT, **claims):
    entries, chain = [Entry.FromString(data) for data in export.entries], []
    if change:
        change(entries)
    for entry in entries:
        entry.previous_hash = sha256(chain[-1]) if chain else b""
        chain.append(entry.SerializeToString())
    honest = {"match_id": MATCH_ID, "entry_count": len(chain), "last_hash": sha256(chain[-1])}
    return Export(chain, signer.sign(Trailer(**honest | claims))).to_bytes()


def test_it_passes_what_the_audit_passes_and_reads_the_same_in_it(verify):
    child = fork(EXPORT, 5, FORK_ID)
    exports = [gzip.decompress(path.read_bytes()) for path in RECORDED.glob(f"*{SUFFIX}")]
    assert exports
    exports += [DATA, signed_again(), DATA.replace(b"\n", b"\r\n"), DATA[:-1], DATA + b"\n"]
    exports += [
        one.to_bytes() for one in (child, fork(child, 6, OTHER_ID), fork(child, 4, OTHER_ID))
    ]
    for verdict, audited in zip(verify(exports), map(audit, exports), strict=True):
        assert verdict["sound"], verdict
        assert verdict["match"] == audited.history.head.info.match_id
        assert verdict["entries"] == len(audited.history)
        assert verdict["key"] == audited.public_key.hex()


def test_a_byte_that_is_changed_or_a_cut_anywhere_fails(verify):
    places = range(0, len(DATA) - 1, 17)
    changed = [DATA[:at] + bytes([DATA[at] ^ 1]) + DATA[at + 1 :] for at in places]
    verdicts = verify([*changed, *(DATA[:at] for at in places)])
    assert [verdict for verdict in verdicts if verdict["sound"]] == []


def test_each_check_catches_the_forgery_that_it_is_for(verify):
    def other_seed(entries):
        entries[0].opened.seed = bytes(32)

    def other_commitment(entries):
        opened = entries[0].opened
        opened.commitment.CopyFrom(commit(RECORDER.signer, OTHER_ID, opened.seed))

    def unsigned_commitment(entries):
        entries[0].opened.commitment.signature = bytes(64)

    def fork_with_other_seed(entries):
        entries[-1].forked.commitment.CopyFrom(commit(RECORDER.signer, FORK_ID, bytes(32)))

    def misnumbered(entries):
        entries[3].index = 4

    def unopened(entries):
        entries[0].claimed.SetInParent()

    renamed = [data.replace(b"Ada", b"Eve") for data in EXPORT.entries]
    receipt = RECORDER.signer.sign(Receipt(match_id=MATCH_ID, seat=len(LINES)))
    child = fork(EXPORT, 5, FORK_ID)
    loose = base64.b64encode(EXPORT.entries[1])
    forgeries = [
        ("first line", b"\xef\xbb\xbf" + DATA),
        ("no trailer", DATA + LINES[0]),
        ("entry 1 has no line", b"".join([HEADER, LINES[0], *LINES[2:], TRAILER])),
        ("canonical base64", DATA.replace(loose, loose + b"=")),
        ("entry 2 breaks the chain", Export(renamed, EXPORT.trailer).to_bytes()),
        ("Trailer's signature", Export(EXPORT.entries, receipt).to_bytes()),
        ("another length", b"".join([HEADER, *LINES[:-1], TRAILER])),
        ("another last entry", signed_again(last_hash=bytes(32))),
        ("trailer is another match's", signed_again(match_id=OTHER_ID)),
        ("different keys", signed_again(signer=Signer())),
        ("entry 3 holds another index", signed_again(misnumbered)),
        ("opens no match", signed_again(unopened)),
        ("another seed", signed_again(other_seed)),
        ("another seed", signed_again(fork_with_other_seed, export=child, match_id=FORK_ID)),
        ("commitment is another match's", signed_again(other_commitment)),
        ("Commitment's signature", signed_again(unsigned_commitment)),
    ]
    verdicts = verify([data for _, data in forgeries])
    for (problem, data), verdict in zip(forgeries, verdicts, strict=True):
        assert problem in verdict.get("problem", ""), (problem, verdict)
        with pytest.raises(BrokenLog):
            audit(data)
