"""Mends damaged streams. JetStream cannot fill a gap, so a repair is a backup and a restore."""

import contextlib
import shlex
import shutil
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from matchlog.core.errors import InputError
from matchlog.log.signing import Signer
from matchlog.runtime.messaging.bus import Bus
from matchlog_services.operations.backups.archive import BackupReader
from matchlog_services.operations.backups.backup import save
from matchlog_services.operations.backups.restore import (
    is_half_restored,
    remove_staging,
    replace_streams,
    require_no_service,
    restore_nats,
)
from matchlog_services.operations.installation import ExternalNats, connected
from matchlog_services.operations.integrity.comparison import damaged_streams
from matchlog_services.operations.integrity.damage import Damage, Damaged, describe
from matchlog_services.operations.integrity.messages import DERIVED, Unreadable
from matchlog_services.operations.integrity.witnesses import Witnesses, dated
from matchlog_services.operations.launcher.data_folder import DataFolder, sync
from matchlog_services.operations.launcher.nats_server import (
    NatsChild,
    NatsDidNotStart,
    NatsHangs,
    serving,
    start_nats,
)

ResultT = TypeVar("ResultT")

_SALVAGED = "repairing.zip"


def has_history(folder: DataFolder, witnesses: Witnesses) -> bool:
    return folder.streams.exists() or witnesses.have_seen_anything()


@dataclass(slots=True)
class FolderRepair:
    """Its caller holds the folder's lock, and runs no nats-server on it meanwhile."""

    folder: DataFolder
    lock: int
    witnesses: Witnesses
    say: Callable[[str], None]
    _suspects: set[str] = field(default_factory=set)
    """The streams that nats-server has failed on once. The machine may have been to blame."""

    def prepare(self) -> None:
        """Sees that the folder has its key, and that the copy is its own."""
        lacks_streams = not self.folder.streams.exists()
        copy = self.witnesses.restore_key(self.folder.key_file)
        if copy and not lacks_streams:
            self.say(f"The signing key was missing or damaged, and is back from {copy.path}.")
        elif copy:
            written = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(copy.written_at()))
            self.say(f"Bringing the platform back from {copy.path}, last written at {written}.")
            self.say("Anything that was played after that is not in it.")
        self.witnesses, objection = self.witnesses.vetted(self.folder.signer())
        if objection:
            raise objection
        if lacks_streams:  # So that the next command goes on with a rescue, whatever becomes of it.
            self.witnesses.remember_copy()

    async def start_when_sound(self, nats: NatsChild) -> str:
        """Starts the server for play, and returns its URL. If need be, it mends the streams first.

        Nothing writes yet, so that server can also serve the comparison.
        """
        try:
            async with connected(url := await start_nats(nats)) as bus:
                with contextlib.suppress(Unreadable):
                    if not await damaged_streams(bus, self.witnesses):
                        return url
        except NatsHangs as error:
            self._suspects.add(error.stream)
        except NatsDidNotStart as error:
            self.say(str(error))
        await nats.stop()
        if await self.is_needed():
            await self.mend()
        return await start_nats(nats)

    async def is_needed(self) -> bool:
        """The quick comparison."""
        return bool(await self._read(lambda bus: damaged_streams(bus, self.witnesses)))

    async def mend(self) -> None:
        """Raises Damaged, and changes nothing, unless everything can be brought back."""
        self.say("The streams lack part of the history. Taking it from the second copy.")
        damage = await self.run(accept_loss=False, even_if_sound=True)
        self.say(f"Mended from the second copy: {describe(damage.mended) or 'the streams'}.")

    async def run(self, *, accept_loss: bool = True, even_if_sound: bool = False) -> Damage:
        remove_staging(self.folder)
        with self.folder.needing_room(), tempfile.TemporaryFile(dir=self.folder.path) as file:

            async def salvage(bus: Bus) -> Damage:
                file.seek(file.truncate(0))  # It may be the second try.
                return (await save(bus, self.folder.key_file, file, self.witnesses))[1]

            damage = await self._read(salvage)
            if damage.lost and not accept_loss:
                raise Damaged(self._refusal(damage))
            if damage.needs_repair or even_if_sound:
                await self._replace_streams(BackupReader(file, "what was salvaged"))
        return damage

    async def _replace_streams(self, salvaged: BackupReader) -> None:
        aside = dated(self.folder.path / "damaged")
        await replace_streams(salvaged, self.folder, self.say, aside)
        self.witnesses.forget_counts()
        if any(aside.rglob("*.blk")):
            self.say(f"The damaged files are kept in {aside}, and may be deleted.")
        else:
            shutil.rmtree(aside, ignore_errors=True)

    async def _read(self, work: Callable[[Bus], Awaitable[ResultT]]) -> ResultT:
        """A stream that nats-server twice fails to read at all is moved out of its way."""
        while True:
            try:
                async with self._serving() as url, connected(url) as bus:
                    try:
                        result = await work(bus)
                    except Unreadable as error:
                        stream = error.stream
                    else:
                        self._suspects.clear()
                        return result
            except NatsHangs as error:
                stream = error.stream
            if stream in self._suspects:
                self._set_aside(stream)
            self._suspects ^= {stream}

    def _set_aside(self, stream: str) -> None:
        is_replaceable = stream in DERIVED or any(
            one.segments(stream) for one in self.witnesses.copies
        )
        if not (is_replaceable and (files := self.folder.files_of(stream)).exists()):
            raise InputError(
                f"nats-server cannot read {stream}, and no copy has it; restore a backup"
            )
        files.rename(aside := dated(self.folder.path / f"damaged-{stream}"))
        self.say(f"nats-server cannot read {stream}, so its files are moved to {aside}.")

    @contextlib.asynccontextmanager
    async def _serving(self) -> AsyncIterator[str]:
        """Serves empty streams in the place of files that nats-server cannot start on.

        They are blamed only if it starts on none, and panics on them both before and after that.
        """
        folder = replace(self.folder, run_name="run/repair")
        async with contextlib.AsyncExitStack() as stack:

            def serve(place: DataFolder) -> Awaitable[str]:
                return stack.enter_async_context(serving(place, self.lock, self.say))

            try:
                url = await serve(folder)
            except NatsDidNotStart as first:
                empty = DataFolder(Path(stack.enter_context(tempfile.TemporaryDirectory())))
                url = await serve(empty) if first.has_panicked else ""
                try:
                    url = await serve(folder)
                except NatsDidNotStart as second:
                    if not (url and second.has_panicked and self.witnesses.have_seen_anything()):
                        raise
                    self.say(str(second))
            yield url

    def _refusal(self, damage: Damage) -> str:
        copy = self.witnesses.copies[0].path
        cause = "lacks it too." if copy.exists() else "is not there; is its disk plugged in?"
        is_known = copy == Witnesses.of_folder(self.folder).copies[0].path
        copy_flag = "" if is_known else f" --copy {shlex.quote(str(copy))}"
        return (
            f"the data in {self.folder.path} is damaged, so the platform does not start.\n"
            f"Missing: {describe(damage.lost)}.\n"
            f"The second copy, {copy}, {cause}\n"
            f"To keep all the rest, and close what is lost for good, run:\n"
            f"  matchlog repair --data {self.folder.quoted}{copy_flag}"
        )


async def repair_nats(target: ExternalNats, witnesses: Witnesses, replicas: int | None) -> Damage:
    """What was salvaged waits in the copy's folder, so an interrupted repair can be run again."""
    if not witnesses.copies:
        raise InputError("with --nats, name the copier's folder with --copy")
    witnesses, objection = witnesses.vetted(Signer.load(target.key_file))
    if objection:
        raise objection
    copy, damage = witnesses.copies[0], Damage()
    copy.create()
    salvaged = copy.path / _SALVAGED
    with copy.locked():
        async with connected(target.access) as bus:
            await require_no_service(bus)
            if not (salvaged.exists() and await is_half_restored(bus.js)):
                salvaged.touch(mode=0o600)
                with salvaged.open("wb") as file:
                    _, damage = await save(bus, target.key_file, file, witnesses)
                if not (damage.needs_repair or await damaged_streams(bus, witnesses)):
                    salvaged.unlink()
                    return damage
                sync(salvaged)
                sync(copy.path)
        with salvaged.open("rb") as file:
            backup = BackupReader(file, str(salvaged))
            await restore_nats(backup, target, replicas, overwrite=True)
        witnesses.forget_counts()
        salvaged.unlink()
    damage.written_off |= set(backup.manifest.closed_logs) - damage.lost
    return damage
