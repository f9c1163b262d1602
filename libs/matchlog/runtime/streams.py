"""Creates the JetStream streams, and reads single messages from them."""

from nats.js import JetStreamContext
from nats.js.api import DiscardPolicy, ObjectStoreConfig, RawStreamMsg, StreamConfig
from nats.js.errors import NotFoundError

from matchlog.runtime import subjects

_NO_MESSAGE = 10037
_PARCEL_SECONDS = 300
_PULSE_SECONDS = 30 * 24 * 3600

_STREAMS = (
    *(
        StreamConfig(
            name=family.stream,
            subjects=[family.all],
            deny_delete=True,
            deny_purge=True,
            discard=DiscardPolicy.NEW,
        )
        for family in (subjects.MATCH_LOGS, subjects.TOURNAMENT_LOGS, subjects.PLAYER_LOGS)
    ),
    StreamConfig(
        name=subjects.TOKENS_STREAM,
        subjects=[subjects.ALL_TOKENS, subjects.ALL_PEOPLE, subjects.ALL_INVITED],
        max_msgs_per_subject=1,
    ),
    StreamConfig(
        name=subjects.SETTINGS_STREAM, subjects=[subjects.ALL_SETTINGS], max_msgs_per_subject=1
    ),
    StreamConfig(
        name=subjects.PULSES_STREAM,
        subjects=[subjects.ALL_PULSES],
        max_msgs_per_subject=1,
        max_age=_PULSE_SECONDS,
    ),
)


async def create_streams(js: JetStreamContext) -> None:
    """Creates what is missing, and leaves what is there as its operator set it."""
    present = {stream.config.name for stream in await js.streams_info()}
    for config in _STREAMS:
        if config.name not in present:
            await js.add_stream(config)
    if f"OBJ_{subjects.PARCELS_BUCKET}" not in present:
        bucket = subjects.PARCELS_BUCKET
        await js.create_object_store(bucket, ObjectStoreConfig(bucket, ttl=_PARCEL_SECONDS))


async def get_message(
    js: JetStreamContext, stream: str, subject: str, after: int | None = None
) -> RawStreamMsg | None:
    """A subject's last message or, with `after`, its first past that stream sequence.

    The stream's leader answers. A direct get would be quicker, but may come from a stale replica.
    """
    try:
        if after is None:
            return await js.get_msg(stream, subject=subject)
        return await js.get_msg(stream, seq=after + 1, subject=subject, next=True)
    except NotFoundError as error:
        if error.err_code != _NO_MESSAGE:  # A missing stream is a fault, not an empty log.
            raise
        return None
