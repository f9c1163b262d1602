"""Exports that are cut off, too large, or of another kind."""

import tracemalloc

import pytest

from matchlog.core.errors import InputError
from matchlog.core.text import read_bytes
from matchlog.log.audit import audit
from matchlog.log.export import MAX_EXPORT_BYTES, TOURNAMENT_HEADER, Export
from matchlog.v1.log_pb2 import Entry
from matchlog_services.cli.audit_report import AuditOptions, check
from tests.libs.log.recorded import short_match
from tests.support.harness import matchlog

EXPORT = short_match().export()
HEADER, *LINES, TRAILER = EXPORT.to_bytes().splitlines(keepends=True)


@pytest.mark.parametrize("whole", range(1, len(LINES) + 1))
@pytest.mark.parametrize("more", [0, 3, 80])
def test_a_cut_off_export_is_reported_up_to_its_last_good_entry(whole, more):
    report = check(
        b"".join([HEADER, *LINES[:whole], [*LINES, TRAILER][whole][:more]]), AuditOptions()
    )
    assert not report["passed"]
    assert "cut off" in report["problem"]
    assert f"whole up to entry {whole - 1}, and that far it follows the rules" in report["problem"]


def test_an_export_that_is_cut_in_its_first_entry_has_nothing_good():
    assert check(HEADER + LINES[0][:99], AuditOptions())["problem"].endswith("no entry is whole")


def test_cutting_the_trailer_off_does_not_make_a_forged_entry_good():
    entry = Entry.FromString(EXPORT.entries[4])
    entry.ClearField("refusal")
    data = Export([*EXPORT.entries[:4], entry.SerializeToString()], EXPORT.trailer).to_bytes()
    problem = check(data.removesuffix(TRAILER), AuditOptions())["problem"]
    assert "but fails at entry 4: its verdict is not" in problem


@pytest.fixture
def oversized(tmp_path):
    path = tmp_path / "large.matchlog"
    with path.open("wb") as file:
        file.write(HEADER)
        file.truncate(MAX_EXPORT_BYTES + 1)
    return path


def test_an_oversized_file_is_not_read(oversized):
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="larger than 64 MiB"):
            read_bytes(oversized, MAX_EXPORT_BYTES)
        _, most_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert most_bytes < 1 << 20


def test_the_audit_cannot_check_an_oversized_file(oversized, tmp_path):
    done = matchlog("audit", oversized, home=tmp_path)
    assert (done.returncode, "larger than 64 MiB" in done.stderr) == (2, True)


def test_a_tournament_is_not_taken_for_a_damaged_match():
    with pytest.raises(InputError, match="a tournament's export"):
        audit(TOURNAMENT_HEADER + b"\n")
