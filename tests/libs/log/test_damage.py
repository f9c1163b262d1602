"""An export that was changed by someone without the key fails its audit, which names the entry."""

import pytest

from matchlog.core.wording import CodedText
from matchlog.log.audit import audit
from matchlog.log.export import Export
from matchlog.log.record import BrokenLog
from matchlog.log.signing import Signer
from matchlog.v1.log_pb2 import Entry, Trailer
from tests.libs.log.recorded import causes, short_match

EXPORT = short_match().export()
DATA = EXPORT.to_bytes()
HEADER, *LINES, TRAILER = DATA.splitlines(keepends=True)
COUNT = len(LINES)
each_entry = pytest.mark.parametrize("index", range(COUNT))


def failure(data):
    with pytest.raises(BrokenLog) as caught:
        audit(data)
    assert isinstance(caught.value.problem, CodedText), "a page could not translate it"
    return caught.value


def blamed_line(lines):
    return failure(b"".join([HEADER, *lines, TRAILER])).index


def blamed_entry(entries):
    """As `blamed_line`, where the forger has also renumbered the lines and mended their hashes."""
    return failure(Export(entries, EXPORT.trailer).to_bytes()).index


def changes(line):
    for at, byte in enumerate(line):
        for other in {byte ^ 1, byte ^ 0x20, byte ^ 0x80, ord("A"), ord("0"), ord(" "), ord("\n")}:
            if other != byte:
                yield line[:at] + bytes([other]) + line[at + 1 :]


def test_the_untouched_export_passes_and_is_written_the_same_again():
    audited = audit(DATA)
    assert audited.export.to_bytes() == DATA
    assert causes(audited.history) == [
        *["opened", "joined", "joined", "dealt", "action", "timed_out", "timed_out"],
        *["action", "action", "action", "action", "released"],
    ]


@pytest.mark.parametrize("data", [DATA.replace(b"\n", b"\r\n"), DATA[:-1]], ids=["CRLF", "bare"])
def test_line_ends_do_not_count(data):
    assert audit(data).export == EXPORT


@each_entry
def test_every_changed_byte_of_an_entry_is_pinned_on_it(index):
    for line in changes(LINES[index]):
        assert blamed_line([*LINES[:index], line, *LINES[index + 1 :]]) == index, line


def test_every_changed_byte_of_the_header_or_the_trailer_fails():
    for header in changes(HEADER):
        assert "line 1" in str(failure(header + DATA.removeprefix(HEADER)))
    for trailer in changes(TRAILER):
        error = failure(DATA.removesuffix(TRAILER) + trailer)
        assert error.index == COUNT or "trailer" in str(error), trailer


@each_entry
def test_every_changed_byte_is_pinned_even_with_the_lines_hash_mended(index):
    entries = list(EXPORT.entries)
    original = entries[index]
    for at in range(len(original)):
        entries[index] = original[:at] + bytes([original[at] ^ 1]) + original[at + 1 :]
        assert blamed_entry(entries) == index, at


@each_entry
@pytest.mark.parametrize(
    ("blamed", "items"), [(blamed_line, LINES), (blamed_entry, EXPORT.entries)]
)
def test_a_dropped_repeated_or_moved_entry_is_named(index, blamed, items):
    before, item, after = items[:index], items[index], items[index + 1 :]
    assert blamed([*before, *after]) == index
    assert blamed([*before, item, item, *after]) == index + 1
    if after:
        assert blamed([*before, *after, item]) == index


def test_a_file_that_is_cut_anywhere_fails_at_the_first_entry_that_is_not_whole():
    for size in range(len(HEADER), len(DATA) - 1):
        whole = min(DATA.count(b"\n", 0, size + 1) - 1, COUNT)
        error = failure(DATA[:size])
        assert error.index == whole or (whole == COUNT and "trailer" in str(error)), size


@each_entry
def test_a_cut_end_is_named_though_the_trailer_is_put_back(index):
    assert blamed_line(LINES[:index]) == index


def test_nothing_may_follow_the_trailer():
    assert failure(DATA + LINES[0]).index == COUNT


def test_a_trailer_from_another_key_fails():
    trailer = Signer().sign(Trailer.FromString(EXPORT.trailer.body))
    assert "another key" in str(failure(Export(EXPORT.entries, trailer).to_bytes()))


def test_an_unknown_cause_that_the_server_never_signed_fails_rather_than_goes_unchecked():
    entries = list(EXPORT.entries)
    entry = Entry.FromString(entries[7])
    entry.ClearField("action")
    entries[7] = entry.SerializeToString()
    assert blamed_entry(entries) == 7


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b"", "no export"), (b"\x00\xff" * 99, "no export"), (b"\xef\xbb\xbf" + DATA, "order mark")],
    ids=["empty", "binary", "marked"],
)
def test_another_kind_of_file_is_called_so(data, cause):
    assert cause in str(failure(data))
