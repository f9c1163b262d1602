"""Follows each stream into the journals, for as long as it still holds what they have seen."""

import asyncio
import contextlib
import time
from collections.abc import Sequence

import msgspec

from matchlog.retry import Backoff
from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.storage.leaders import ask_to_step_down
from matchlog.runtime.tasks import despite_outages, until_first_ends, wait_for_event
from matchlog_services.copier.journals import JournalAhead, OpenJournals
from matchlog_services.copier.news import tell
from matchlog_services.copier.writer import JournalWriter
from matchlog_services.operations.integrity.comparison import dissenters, falls_short
from matchlog_services.operations.integrity.messages import (
    SAVED,
    SavedStream,
    follow_messages,
    read_messages,
    stream_state,
)

_COMPARED_MESSAGES = 16
_WATCH_SECONDS = 0.5
_ALARM_SECONDS = 0.25
_DOUBT_SECONDS = 1.0  # Another leader may have everything.
_FINISH_SECONDS = 3.0


class Follower:
    def __init__(self, bus: Bus, journals: OpenJournals) -> None:
        self._bus = bus
        self._journals = journals
        self._damaged_since: dict[str, float] = {}
        self._told = set[str]()

    def problem(self) -> str | None:
        return next((f"{stream} lacks messages" for stream in self._damaged_since), None)

    async def run(self) -> None:
        await until_first_ends(self._sound_alarm(), *map(self._keep_following, SAVED))

    async def finish(self) -> None:
        """After a clean stop, the journals hold everything."""
        writers = self._journals.writers
        with contextlib.suppress(TimeoutError), despite_outages("the last copying"):
            async with asyncio.timeout(_FINISH_SECONDS):
                for stream in SAVED if writers and not self._damaged_since else ():
                    state = await stream_state(self._bus.js, stream)
                    await self._catch_up(stream, writers, state)
        await asyncio.gather(*(writer.flush(durably=True) for writer in writers))

    async def _keep_following(self, stream: str) -> None:
        backoff = Backoff()
        while True:
            writers, opened = self._journals.writers, self._journals.opened
            with despite_outages(f"copying {stream}"):
                if not writers:
                    await opened.wait()
                elif await self._is_sound(stream, writers):
                    backoff.reset()
                    joined = wait_for_event(opened, None)
                    watching = self._watch(stream, writers)
                    await until_first_ends(self._follow(stream, writers), watching, joined)
            await backoff.pause()

    async def _is_sound(self, stream: str, writers: Sequence[JournalWriter]) -> bool:
        """Only the inventory's word stops play, since a copy may be from before a restore."""
        journals = [writer.journal for writer in writers]
        against = await dissenters(self._bus, stream, journals, _COMPARED_MESSAGES)
        if self._journals.inventory in against:
            await self._note_damage(stream)
            return False
        for writer in writers:
            if writer.journal in against:
                writer.fail(JournalAhead())
        if self._damaged_since.pop(stream, None) and stream in self._told:
            self._told.remove(stream)
            tell(f"{stream} is whole again. If a node was at fault, `matchlog doctor` names it.")
        return True

    async def _note_damage(self, stream: str) -> None:
        since = self._damaged_since.get(stream)
        if since and time.monotonic() - since < _DOUBT_SECONDS:
            return
        if since and stream not in self._told:
            self._told.add(stream)
            tell(
                f"{stream} has lost messages, so play is paused. "
                "If that lasts, stop the platform and run `matchlog repair`."
            )
        self._damaged_since[stream] = time.monotonic()
        await ask_to_step_down(self._bus, stream)  # Often only the leader's disk is bad.

    async def _sound_alarm(self) -> None:
        while True:
            if self._damaged_since:
                await self._bus.announce(subjects.STORAGE_DAMAGED)
            await asyncio.sleep(_ALARM_SECONDS)

    async def _follow(self, stream: str, writers: Sequence[JournalWriter]) -> None:
        after = await self._catch_up(stream, writers, await stream_state(self._bus.js, stream))
        async with contextlib.aclosing(follow_messages(self._bus, stream, after)) as messages:
            async for message in messages:
                for writer in writers:
                    await writer.add(stream, message)

    async def _catch_up(
        self, stream: str, writers: Sequence[JournalWriter], state: SavedStream
    ) -> int:
        for writer in writers:  # So that a half-built copy cannot pass for a whole one.
            _note_extent(writer, stream, state)
        after = min(writer.positions[stream] for writer in writers)
        async for message in read_messages(self._bus, stream, after, state.last_sequence):
            for writer in writers:
                await writer.add(stream, message)
        return max(after, state.last_sequence)

    async def _watch(self, stream: str, writers: Sequence[JournalWriter]) -> None:
        """Returns if the stream shrinks, as when a node with a bad disk comes to lead it."""
        known = await stream_state(self._bus.js, stream)
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            for writer in writers:
                if writer.positions[stream] >= known.last_sequence:
                    _note_extent(writer, stream, known)
            reached = max(known.last_sequence, *(one.positions[stream] for one in writers))
            least = msgspec.structs.replace(known, last_sequence=reached)
            if falls_short(stream, known := await stream_state(self._bus.js, stream), least):
                return


def _note_extent(writer: JournalWriter, stream: str, state: SavedStream) -> None:
    if stream != subjects.HEARTBEATS_STREAM:  # Or the manifest would be written all the time.
        writer.note_extent(stream, state)
