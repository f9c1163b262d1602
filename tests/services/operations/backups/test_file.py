"""A backup that is not as it was written is refused, with the cause."""

import gzip
import io
import json
import zipfile
from unittest.mock import Mock

import pytest

from matchlog.core.errors import InputError
from matchlog_services.cli import main
from matchlog_services.operations.backups.archive import BackupReader
from tests.compatibility.data.record import RECORDED

BACKUP = (RECORDED / "before-checkpoints/backup.zip").read_bytes()
MANIFEST = "matchlog-backup.json"


def contents(data):
    backup = BackupReader(io.BytesIO(data), "it")
    parts = [list(backup.messages(name)) for name in backup.manifest.streams]
    return backup.manifest, backup.key, parts


def repacked(changes):
    """As an archiver would leave it, with its own checksums right."""
    with zipfile.ZipFile(io.BytesIO(BACKUP)) as source:
        members = {name: source.read(name) for name in source.namelist()} | changes
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as target:
        for name, data in members.items():
            if data is not None:
                target.writestr(name, data)
    return file.getvalue()


BAD_FILES = {
    "is empty": b"",
    "is not a matchlog backup": b"name,team\n",
    "unpack it first": gzip.compress(BACKUP),
    "is cut short": BACKUP[:-100],
    "is damaged": BACKUP.replace(b"\n", b"\r\n"),
    "TOKENS.jsonl fails its checksum": repacked({"TOKENS.jsonl": b"Other"}),
    "signing.key is missing": repacked({"signing.key": None}),
    "so it is no backup": repacked({MANIFEST: None}),
    "format 2: it needs a newer matchlog": repacked({MANIFEST: json.dumps({"format": 2})}),
    "missing required field": repacked({MANIFEST: json.dumps({"format": 1})}),
}


@pytest.fixture(autouse=True)
def _no_settings(monkeypatch):
    monkeypatch.delenv("MATCHLOG_NATS_URL", raising=False)
    monkeypatch.setattr("structlog.configure", lambda **_: None)  # These would outlast the test.
    monkeypatch.setattr("matchlog_services.cli.commands.backup.signal", Mock())


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_changes_nothing(tmp_path, capsys, cause):
    (file := tmp_path / "backup").write_bytes(BAD_FILES[cause])
    assert main(["restore", str(file), "--data", str(tmp_path / "data")]) == 2
    assert cause in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [file]


def test_a_changed_byte_is_noticed_or_changes_nothing():
    good, directory = contents(BACKUP), BACKUP.index(b"PK\x01\x02")
    refused = 0
    for at in [*range(0, directory, 97), *range(directory, len(BACKUP), 3)]:
        try:
            found = contents(BACKUP[:at] + bytes([BACKUP[at] ^ 0x41]) + BACKUP[at + 1 :])
        except InputError:
            refused += 1
        else:
            assert found == good, at
    assert refused > directory // 97


def test_a_backup_that_an_archiver_has_packed_again_is_the_same():
    assert contents(repacked({"notes.txt": b"From the final"})) == contents(BACKUP)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("backup out --data nowhere", "nothing to back up"),
        ("backup out --nats nats://127.0.0.1:1", "with --key"),
        ("backup out --nats nats://127.0.0.1:1 --data data", "not both"),
        ("backup data --data data", "it is a folder"),
        ("backup data/signing.key --data data", "would be lost"),
        ("backup out --data data", "not an unencrypted Ed25519"),
        ("restore out --data data --replicas 3", "--replicas goes with --nats"),
        ("restore missing --data data", "No such file"),
    ],
)
def test_a_mistake_is_named_and_an_earlier_backup_is_kept(
    tmp_path, monkeypatch, capsys, words, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data/jetstream").mkdir(parents=True)
    (tmp_path / "data/signing.key").write_text("No key")
    (tmp_path / "out").write_text("Earlier")
    assert main(words.split()) == 2
    assert cause in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "out"]
    assert (tmp_path / "out").read_text() == "Earlier"
