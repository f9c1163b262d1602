"""What a projection is: state that is derived from a stream, and can be rebuilt from it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.subjects import LogStream
from matchlog.runtime.projections.checkpoints import Checkpoint
from matchlog.runtime.storage.log_store import LogStore, StoredMessage
from matchlog.runtime.storage.streams import last_sequence

EventT = TypeVar("EventT")


class Reload(Exception):
    """The state in memory can no longer be used, so the runner must load the projection again."""


class Feed(ABC, Generic[EventT]):
    """A stream, as the events that a projection is given."""

    def __init__(self, bus: Bus, stream: LogStream) -> None:
        self.bus = bus
        self.stream = stream.name
        self.store = LogStore(bus, stream)

    @abstractmethod
    def decode(self, messages: Sequence[StoredMessage], after: Checkpoint) -> Sequence[EventT]: ...

    async def prepare(self) -> None:
        """Runs before each start, and after each outage."""

    async def end(self) -> int:
        """The sequence at which a projection has seen all that was stored before this call."""
        return await last_sequence(self.bus.js, self.stream)


class LogFeed(Feed[StoredMessage]):
    def decode(self, messages: Sequence[StoredMessage], _: Checkpoint) -> Sequence[StoredMessage]:
        return messages


class Projection(ABC, Generic[EventT]):
    """A `ProjectionRunner` calls these methods. Events come in order, and at least once."""

    name: ClassVar[str]
    feed: Feed[EventT]

    @abstractmethod
    async def load(self) -> Checkpoint:
        """Replaces the state with the saved one, if any, and returns how far that had read."""

    @abstractmethod
    async def reset(self) -> None:
        """Drops the state, because the stream will be read again from its start."""

    @abstractmethod
    async def apply(self, events: Sequence[EventT], checkpoint: Checkpoint) -> None:
        """Takes the next batch, which ends at the checkpoint. If it fails, it comes again."""

    @abstractmethod
    async def maintain(self, checkpoint: Checkpoint) -> None:
        """Runs every two seconds, for work such as saving the state."""

    def on_caught_up(self) -> None:
        """Runs once after each load, when the state has reached the present."""
