"""Keeps a writer open on the inventory and on the copy, through disks that come and go."""

import asyncio
import contextlib
import errno
from pathlib import Path

from matchlog.core.errors import InputError
from matchlog.log.signing import Signer, write_privately
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.tasks import despite_outages, until_first_ends
from matchlog_services.copier.news import tell
from matchlog_services.copier.writer import JournalWriter
from matchlog_services.operations.integrity.comparison import dissenters
from matchlog_services.operations.integrity.journal import Journal, SecondCopy
from matchlog_services.operations.integrity.messages import SAVED
from matchlog_services.operations.integrity.witnesses import Witnesses
from matchlog_services.operations.launcher.data_folder import ROOMY_BYTES, same_disk

_REOPEN_SECONDS = 2.0
_RESERVE_BYTES = 2 * ROOMY_BYTES


class JournalAhead(InputError):
    def __init__(self) -> None:
        super().__init__("it holds messages that the streams lack; run `matchlog repair`")


class OpenJournals:
    def __init__(self, bus: Bus, witnesses: Witnesses, key_file: Path) -> None:
        assert witnesses.inventory
        self.inventory, self.copy = witnesses.inventory, witnesses.copies[0]
        self.writers: list[JournalWriter] = []
        self.opened = asyncio.Event()
        """Set, and replaced by a new one, whenever a writer joins."""
        self._bus = bus
        self._objection_to = witnesses.objection_to
        self._key_file = key_file
        self._signer = Signer.load(key_file)
        self._problems: dict[Journal, str] = {}

    def problem(self) -> str | None:
        return next(iter(self._problems.values()), None)

    async def keep_open(self) -> None:
        await until_first_ends(self._keep_open(self.inventory), self._keep_open(self.copy))

    async def _keep_open(self, journal: Journal) -> None:
        name = f"The {'second copy' if journal is self.copy else 'inventory'} in {journal.path}"
        while True:
            try:
                with despite_outages("opening a journal"), contextlib.ExitStack() as stack:
                    writer = await asyncio.to_thread(self._open, journal, stack)
                    if journal is self.copy:
                        await self._require_agreement(journal)
                    self.writers = [*self.writers, writer]
                    stack.callback(self._leave, writer)
                    self.opened.set()
                    self.opened = asyncio.Event()
                    await until_first_ends(writer.run(), self._note_recovery(journal, name))
            except (OSError, InputError) as error:
                cause = getattr(error, "strerror", None) or str(error) or "its disk hangs"
                if self._problems.get(journal) != (problem := f"{name} is not being kept: {cause}"):
                    tell(f"{problem}. Play goes on.")
                self._problems[journal] = problem
            await asyncio.sleep(_REOPEN_SECONDS)

    def _leave(self, writer: JournalWriter) -> None:
        self.writers = [one for one in self.writers if one is not writer]

    async def _note_recovery(self, journal: Journal, name: str) -> None:
        await asyncio.sleep(_REOPEN_SECONDS)  # A full disk takes a first few bytes.
        if self._problems.pop(journal, None):
            tell(f"{name} is being kept again.")
        await asyncio.Event().wait()

    async def _require_agreement(self, journal: Journal) -> None:
        for stream in SAVED:
            if await dissenters(self._bus, stream, [journal], 1):
                raise JournalAhead

    def _open(self, journal: Journal, stack: contextlib.ExitStack) -> JournalWriter:
        is_beside_streams = isinstance(journal, SecondCopy) and self._is_beside_streams(journal)
        is_away = is_beside_streams and self.inventory.manifest().copy_is_on_another_disk
        if is_away and not journal.manifest_file.exists():  # Only its mount point is left.
            raise OSError(errno.ENODEV, "its disk is not there")
        if isinstance(journal, SecondCopy) and (
            objection := self._objection_to(journal, self._signer)
        ):
            raise objection
        journal.create()
        stack.enter_context(journal.locked())
        manifest = journal.manifest()
        manifest.public_keys = [key.hex() for key in self._signer.public_keys]
        if isinstance(journal, SecondCopy):
            write_privately(journal.key_file, self._key_file.read_bytes())
        journal.save_manifest(manifest)
        writer = JournalWriter(journal, manifest, _RESERVE_BYTES if is_beside_streams else 0)
        writer.check_room()
        return writer

    def _is_beside_streams(self, copy: SecondCopy) -> bool:
        """In a cluster the inventory is inside the copy, and neither shares a disk with NATS."""
        if self.inventory.path.parent == copy.path:
            return False
        return same_disk(copy.path, self.inventory.path)
