"""Each harm to a stopped platform's folder, through the comparison and the repair."""

import contextlib
import shutil

import pytest

from matchlog.core.errors import InputError
from matchlog.log.signing import Signer
from matchlog.runtime.errors import LogLost
from matchlog.runtime.messaging.subjects import MATCH_LOGS, TOURNAMENT_LOGS
from matchlog.runtime.storage.log_store import LogStore
from matchlog_services.operations.backups.repair import FolderRepair
from matchlog_services.operations.installation import connected
from matchlog_services.operations.integrity.damage import Damaged
from matchlog_services.operations.integrity.journal import SecondCopy
from matchlog_services.operations.integrity.messages import SAVED, SavedMessage
from matchlog_services.operations.integrity.witnesses import Witnesses
from matchlog_services.operations.launcher import nats_server
from matchlog_services.operations.launcher.data_folder import DataFolder
from matchlog_services.operations.launcher.nats_binary import SETTING, find_nats_server
from matchlog_services.operations.launcher.nats_server import NatsDidNotStart, nats_alone
from tests.services.operations.backups.season import kept
from tests.support import damage
from tests.support.harness import matchlog


@contextlib.contextmanager
def repairing(data, copy=None):
    folder = DataFolder(data)
    with folder.locked() as lock:
        repair = FolderRepair(folder, lock, Witnesses.of_folder(folder, copy), print)
        repair.prepare()
        yield repair


def served(data):
    return nats_alone(DataFolder(data), print, read_only=False)


def as_after_a_kill(data):
    """nats-server writes its index as it stops. Without one it reads the blocks again."""
    for index in data.glob("jetstream/*/streams/*/msgs/index.db"):
        index.unlink()


def sequences_of(season, subject):
    return [number for (_, number), (name, *_) in season.kept[0].items() if name == subject]


def cut_every_stream(data):
    for stream in SAVED:
        damage.cut_records(data, stream, 1)


def flip_after_a_kill(data):
    as_after_a_kill(data)
    damage.flip_record(data, "MATCHES", 3)


def flip_the_settings(data):
    [settings] = data.glob("jetstream/*/streams/MATCHES/meta.inf")
    damage.flip_bit(settings, 5)


HARMS = {
    "every stream cut": cut_every_stream,
    "a block deleted": lambda data: damage.delete_block(data, "MATCHES"),
    "a bit flipped": lambda data: damage.flip_record(data, "MATCHES", 3),
    "a length flipped": lambda data: damage.flip_record(data, "TOURNAMENTS", 2, "length"),
    "a token flipped": lambda data: damage.flip_record(data, "TOKENS", 9),
    "a token's sequence flipped": lambda data: damage.flip_record(data, "TOKENS", 9, "sequence"),
    "a bit flipped after a kill": flip_after_a_kill,
    "a stream's settings flipped": flip_the_settings,
    "the key flipped": lambda data: (
        damage.flip_bit(data / "signing.key", 70),
        cut_every_stream(data),
    ),
}


async def test_a_sound_folder_needs_nothing(data):
    with repairing(data) as repair:
        assert not await repair.is_needed()
        assert not (await repair.run()).needs_repair
    assert not list(data.glob("damaged*"))


@pytest.mark.parametrize("harm", HARMS)
async def test_the_copy_brings_everything_back(season, data, harm, monkeypatch):
    if "sequence" in harm:  # It never opens, so there is no need to wait long.
        monkeypatch.setattr(nats_server, "_OPEN_SECONDS", 1.5)
    HARMS[harm](data)
    with repairing(data) as repair:
        assert await repair.is_needed()
        await repair.mend()
        assert not await repair.is_needed()
    async with served(data) as url:
        assert await kept(url) == season.kept
    assert (data / "signing.key").read_bytes() == (season.data / "signing.key").read_bytes()


async def test_the_copy_alone_outlives_the_laptop(season, tmp_path):
    stick = shutil.copytree(season.data / "copy", tmp_path / "stick")
    with repairing(tmp_path / "new", stick) as repair:
        assert await repair.is_needed()
        await repair.mend()
    async with served(tmp_path / "new") as url:
        assert await kept(url) == season.kept


async def test_each_makes_up_for_what_the_other_lacks(season, data):
    damage.flip_record(data, "MATCHES", 3)
    damage.flip_line(data / "copy", "MATCHES", 4)
    damage.flip_line(data / "inventory", "MATCHES", 3)
    with repairing(data) as repair:
        await repair.mend()
    async with served(data) as url:
        assert await kept(url) == season.kept


async def closed_logs(data, season):
    """The ids that can no longer be read. All others must be whole."""
    closed = set()
    async with served(data) as url, connected(url) as bus:
        for logs in (MATCH_LOGS, TOURNAMENT_LOGS):
            held = [one for (stream, _), one in season.kept[0].items() if stream == logs.name]
            for subject in {subject for subject, *_ in held}:
                log_id = subject.partition(".")[2]
                try:
                    read = [one.data async for one in LogStore(bus, logs).read(log_id)]
                except LogLost:
                    closed.add(log_id)
                else:
                    assert read == [data for name, _, data in held if name == subject]
    return closed


@pytest.mark.parametrize("gone", [["copy"], ["copy", "inventory"]], ids=" and ".join)
async def test_a_lost_end_is_named_and_closed_until_a_copy_turns_up(season, data, gone):
    damage.cut_records(data, "MATCHES", 2)
    for name in gone:
        shutil.rmtree(data / name)
    with repairing(data) as repair:
        assert await repair.is_needed()
        with pytest.raises(
            Damaged, match=f"(?s)Missing: match {season.last_id}.\n.*matchlog repair"
        ):
            await repair.mend()
        assert (await repair.run()).lost == {f"log.{season.last_id}"}
        assert not await repair.is_needed()
    assert await closed_logs(data, season) == {season.last_id}

    with repairing(data, season.data / "copy") as repair:
        assert await repair.is_needed()
        await repair.mend()
    assert await closed_logs(data, season) == set()


async def test_a_rescue_from_a_damaged_copy_goes_on_with_the_command_that_it_names(
    season, tmp_path
):
    stick, data = shutil.copytree(season.data / "copy", tmp_path / "stick"), tmp_path / "new"
    damage.flip_line(stick, "MATCHES", sequences_of(season, f"log.{season.last_id}")[1])
    words = f"(?s)Missing: match {season.last_id}.\n.*matchlog repair --data {data}$"
    with repairing(data, stick) as repair, pytest.raises(Damaged, match=words):
        await repair.mend()
    with repairing(data) as repair:
        await repair.run()
    assert await closed_logs(data, season) == {season.last_id}


async def test_a_loss_that_was_written_off_is_no_reason_to_refuse_again(season, data):
    sequence = sequences_of(season, subject := f"log.{season.last_id}")[1]
    damage.flip_line(data / "copy", "MATCHES", sequence)
    SecondCopy(data / "copy").append("MATCHES", [SavedMessage.tombstone(sequence, subject)])
    damage.delete_block(data, "MATCHES")
    with repairing(data) as repair:
        await repair.mend()
    assert await closed_logs(data, season) == {season.last_id}


async def test_a_copy_that_has_played_on_elsewhere_is_refused_but_stops_no_backup(data, tmp_path):
    end = SecondCopy(data / "copy").extent("PLAYERS").last_sequence
    SecondCopy(data / "copy").append("PLAYERS", [SavedMessage(end, "players.ratings", b"Other")])
    with pytest.raises(InputError, match="holds another history"), repairing(data):
        pass
    saved = matchlog("backup", "sound.zip", "--data", data, home=tmp_path)
    assert (saved.returncode, "second copy is left out" in saved.stderr) == (0, True)


def test_a_folder_above_a_copy_is_not_taken_for_an_empty_one(data, tmp_path):
    with pytest.raises(InputError, match=f"pass --copy {data / 'copy'}"):
        Witnesses.of_folder(DataFolder(tmp_path / "new"), data)


async def test_with_no_witness_a_gap_is_laid_to_the_chain_that_it_breaks(season, data):
    [tournament] = {name for name, *_ in season.kept[0].values() if name.startswith("tournament.")}
    damage.flip_record(data, "TOURNAMENTS", 3)
    for name in ("copy", "inventory"):
        shutil.rmtree(data / name)
    with repairing(data) as repair:
        await repair.run()
    assert await closed_logs(data, season) == {tournament.partition(".")[2]}


async def test_with_no_witness_a_lost_last_entry_closes_each_match_that_could_own_it(season, data):
    live_id = season.live["match_id"]
    damage.flip_record(data, "MATCHES", sequences_of(season, f"log.{live_id}")[-1])
    for path in (data / "copy", data / "inventory", *data.glob("jetstream/*/streams/MILESTONES")):
        shutil.rmtree(path)
    with repairing(data) as repair:
        await repair.run()
    [fork] = {name[4:] for name, kind, _ in season.kept[0].values() if kind == "copy-marker"}
    assert await closed_logs(data, season) == {live_id, fork}


async def test_a_damaged_record_that_no_check_has_met_is_never_read_as_a_shorter_log(season, data):
    live_id = season.live["match_id"]
    damage.flip_record(data, "MATCHES", sequences_of(season, f"log.{live_id}")[3], "length")
    async with served(data) as url, connected(url) as bus:
        with pytest.raises(LogLost):
            [one async for one in LogStore(bus).read(live_id)]


async def test_what_was_written_over_a_cut_is_set_aside_and_its_match_closed(season, data):
    as_after_a_kill(data)
    damage.cut_records(data, "MATCHES", 2)
    live_id = season.live["match_id"]
    async with served(data) as url, connected(url) as bus:  # As a release with no copier would.
        for _ in range(2):
            await bus.js.publish(f"log.{live_id}", b"Written later")
    with repairing(data) as repair:
        assert await repair.is_needed()
        await repair.run()
    assert await closed_logs(data, season) == {live_id}


async def test_the_copy_of_another_platform_is_refused(season, tmp_path):
    (tmp_path / "other").mkdir()
    Signer().save(tmp_path / "other/signing.key")
    with (
        pytest.raises(InputError, match="belongs to another platform"),
        repairing(tmp_path / "other", season.data / "copy"),
    ):
        pass


# A nats-server that fails to start is no proof of damage.
KILLED, PANICS = "kill -9 $$", "echo 'panic: out of range' >&2; exit 2"
REFUSES = "echo 'too many open files' >&2; exit 1"
HANGS = "echo \"Starting restore for stream '\\$G > MATCHES'\" >&2; exec sleep 60"


@pytest.fixture
def failing(tmp_path, monkeypatch):
    """Has the real nats-server fail whenever a shell condition holds. Its store is `$4`."""

    def install(failure, condition):
        real, script = find_nats_server(print), tmp_path / "nats-server"
        script.write_text(
            f'#!/bin/sh\nif [ "$1" != --version ] && {condition}; then {failure}; fi\n'
            f'exec "{real}" "$@"\n'
        )
        script.chmod(0o700)
        monkeypatch.setenv(SETTING, str(script))

    return install


@pytest.mark.parametrize("failure", [KILLED, PANICS, REFUSES, HANGS], ids=lambda one: one[:12])
async def test_a_passing_failure_changes_nothing(data, failing, failure, monkeypatch):
    if failure == HANGS:
        monkeypatch.setattr(nats_server, "_OPEN_SECONDS", 2)
    failing(failure, f'mkdir "{data}/has-failed" 2>/dev/null')
    with repairing(data) as repair:
        assert not await repair.is_needed()
    assert (data / "has-failed").exists()
    assert not list(data.glob("damaged*"))


@pytest.mark.parametrize(
    ("failure", "condition", "cause"),
    [
        (KILLED, '[ -d "$4/jetstream" ]', "signal 9 ended it"),
        (REFUSES, '[ -d "$4/jetstream" ]', "too many open files"),
        (PANICS, "true", "panic: out of range"),
    ],
)
async def test_a_lasting_fault_of_the_machine_is_named(data, failing, failure, condition, cause):
    failing(failure, condition)
    with repairing(data) as repair, pytest.raises(NatsDidNotStart, match=cause):
        await repair.run()
    assert not list(data.glob("damaged*"))


async def test_files_that_it_always_panics_on_are_replaced_from_the_copy(season, data, failing):
    (data / "jetstream/poison").touch()
    failing(PANICS, '[ -f "$4/jetstream/poison" ]')
    with repairing(data) as repair:
        assert await repair.is_needed()
        await repair.mend()
    async with served(data) as url:
        assert await kept(url) == season.kept
