"""The stream of milestones, as projections read it. `milestone_writer` derives it.

A milestone is an entry that matters outside its own match. Every entry is one, except plain actions
and time-outs. Those count only if they bring the deadline forward, or follow a quiet spell.
"""

from collections.abc import Sequence

from matchlog.runtime.messaging import subjects
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.projections.checkpoints import Checkpoint
from matchlog.runtime.projections.projection import Feed, Reload
from matchlog.runtime.storage.log_store import StoredMessage
from matchlog.runtime.storage.streams import recreate_if_deleted
from matchlog.v1.internal_pb2 import Milestone, MilestoneBatch
from matchlog.v1.log_pb2 import Entry

ACTIVITY_MS = 30_000
"""A match in which anything happens has a milestone at least this often."""

_SILENCE_SECONDS = 1.25


def is_plain_move(entry: Entry) -> bool:
    """Whether an entry changes only the position, and none of the facts in MatchInfo."""
    return entry.WhichOneof("cause") in ("action", "timed_out") and not entry.HasField("result")


class MilestoneFeed(Feed[Milestone]):
    def __init__(self, bus: Bus) -> None:
        super().__init__(bus, subjects.MILESTONES)

    def decode(self, messages: Sequence[StoredMessage], after: Checkpoint) -> list[Milestone]:
        batches = [MilestoneBatch.FromString(message.data) for message in messages]
        if any(batch.restart for batch in (batches if after.sequence else batches[1:])):
            raise Reload
        return [milestone for batch in batches for milestone in batch.milestones]

    async def prepare(self) -> None:
        await recreate_if_deleted(self.bus.js, self.stream)

    async def end(self) -> int:
        """The writer answers once it has read the match logs to their end."""
        answer = await self.bus.connection.request(subjects.WRITER_SYNC, b"", _SILENCE_SECONDS)
        return int(answer.data)
