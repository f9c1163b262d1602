"""Creates the JetStream streams, and reads single messages from them."""

import asyncio
import contextlib
from collections.abc import Awaitable
from dataclasses import replace

import nats.errors
import structlog
from nats.js import JetStreamContext
from nats.js.api import (
    ClusterInfo,
    ConsumerInfo,
    DiscardPolicy,
    RawStreamMsg,
    StreamConfig,
    StreamInfo,
)
from nats.js.errors import APIError, NotFoundError, ServiceUnavailableError

from matchlog.core.errors import InputError
from matchlog.retry import Backoff
from matchlog.runtime.errors import is_transient
from matchlog.runtime.messaging import subjects

STALE_FENCE = 10071
_NO_MESSAGE = 10037
_PAYLOAD_SECONDS = 300
_HEARTBEAT_SECONDS = 30 * 24 * 3600
_READS = 3
_LEADER_SECONDS = 1.0
_FOLLOWER_NANOSECONDS = 2_000_000_000  # A leader hears from each follower every second.

log = structlog.get_logger()


def _last_of_each(name: str, *patterns: str, max_age: float | None = None) -> StreamConfig:
    return StreamConfig(name=name, subjects=[*patterns], max_msgs_per_subject=1, max_age=max_age)


STREAMS = (
    *(
        StreamConfig(
            name=logs.name,
            subjects=[logs.all],
            deny_delete=True,
            deny_purge=True,
            discard=DiscardPolicy.NEW,
        )
        for logs in (subjects.MATCH_LOGS, subjects.TOURNAMENT_LOGS, subjects.PLAYER_LOGS)
    ),
    _last_of_each(
        subjects.TOKENS_STREAM, subjects.ALL_TOKENS, subjects.ALL_PEOPLE, subjects.ALL_INVITED
    ),
    _last_of_each(subjects.SETTINGS_STREAM, subjects.ALL_SETTINGS),
    _last_of_each(subjects.HEARTBEATS_STREAM, subjects.ALL_HEARTBEATS, max_age=_HEARTBEAT_SECONDS),
    _last_of_each(subjects.CHECKPOINTS_STREAM, subjects.ALL_CHECKPOINTS),
    StreamConfig(
        name=subjects.MILESTONES.name, subjects=[subjects.MILESTONES.all], allow_rollup_hdrs=True
    ),
    StreamConfig(  # NATS treats a stream of this form as an object store.
        name=f"OBJ_{subjects.PAYLOADS_BUCKET}",
        subjects=[f"$O.{subjects.PAYLOADS_BUCKET}.{part}.>" for part in "CM"],
        max_age=_PAYLOAD_SECONDS,
        discard=DiscardPolicy.NEW,
        allow_rollup_hdrs=True,
        allow_direct=True,
    ),
)


async def create_streams(
    js: JetStreamContext,
    replicas: int | None = None,
    timeout_seconds: float | None = None,
    only: str = "",
) -> None:
    """Creates what is missing, and leaves the rest as it is unless `replicas` differs.

    A user who may not create streams sees only a time-out, and so waits for one who may.
    """
    trouble, backoff = "", Backoff()
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(timeout_seconds):
            for config in (one for one in STREAMS if only in ("", one.name)):
                while problem := await _try_to_create(js, config, replicas):
                    if problem != trouble:
                        log.warning("waiting for the streams; `matchlog init` creates them")
                    trouble = problem
                    await backoff.pause()
            return
    raise InputError(f"cannot create the streams: {trouble or 'NATS does not answer'}")


async def recreate_if_deleted(js: JetStreamContext, stream: str) -> None:
    """For a derived stream, which may be deleted at any time."""
    if not await _config_of(js, stream):
        await create_streams(js, only=stream)


async def _try_to_create(js: JetStreamContext, config: StreamConfig, replicas: int | None) -> str:
    """Returns "" if the stream is ready, or a problem that is worth a retry. Others are raised."""
    try:
        if not (present := await _config_of(js, config.name or "")):
            matches = await _config_of(js, subjects.MATCHES_STREAM)
            usual = matches.num_replicas if matches else None
            await js.add_stream(replace(config, num_replicas=replicas or usual))
        elif replicas and present.num_replicas != replicas:
            await js.update_stream(replace(present, num_replicas=replicas))
    except ServiceUnavailableError:
        return "JetStream is switched off, or has no leader"
    except APIError as error:
        if not is_transient(error):
            raise InputError(f"cannot create {config.name}: {error.description}") from None
        return error.description or "too few nodes"
    except nats.errors.Error:
        return "NATS does not answer, as when the user is not its admin"
    return ""


async def _config_of(js: JetStreamContext, stream: str) -> StreamConfig | None:
    with contextlib.suppress(NotFoundError):
        return (await js.stream_info(stream)).config
    return None


async def last_sequence(js: JetStreamContext, stream: str) -> int:
    return (await js.stream_info(stream)).state.last_seq


async def is_led(js: JetStreamContext, stream: str) -> bool:
    """Whether a stream has a leader that answers at once, and that most of the nodes follow."""
    try:
        async with asyncio.timeout(_LEADER_SECONDS):
            return _is_followed((await js.stream_info(stream)).cluster)
    except (nats.errors.Error, TimeoutError):
        return False


async def current_info(js: JetStreamContext, stream: str, subject: str | None = None) -> StreamInfo:
    """Raises unless it comes from a leader that most nodes still follow."""
    info = await js.stream_info(stream, subject)
    if not _is_followed(info.cluster):
        raise ServiceUnavailableError
    return info


def node_of(info: StreamInfo | ConsumerInfo) -> str | None:
    """The node that leads a stream, or serves a consumer."""
    return info.cluster.leader if info.cluster else None


def subject_count(info: StreamInfo) -> int:
    """The messages of the subject that the info was asked for."""
    return sum((info.state.subjects or {}).values())


def _is_followed(cluster: ClusterInfo | None) -> bool:
    """A leader that was cut off goes on answering, with stale data, until it learns of that."""
    if not cluster:
        return True
    peers = cluster.replicas or []
    following = sum(0 < (peer.active or 0) < _FOLLOWER_NANOSECONDS for peer in peers)
    return bool(cluster.leader) and 2 * following >= len(peers)


async def get_message(
    js: JetStreamContext, stream: str, subject: str, after: int | None = None
) -> RawStreamMsg | None:
    """A subject's last message or, with `after`, its first past that stream sequence.

    The stream's leader answers. A direct get would be quicker, but may come from a stale replica.
    """
    if after is not None:
        return await _unless_missing(js.get_msg(stream, after + 1, subject, next=True))
    for _ in range(_READS):
        last = await _unless_missing(js.get_msg(stream, subject=subject))
        if last or subject == ">":  # There NATS looks only at the last sequence, which may be gone.
            return last
        # Clients never retry "not found", so confirm it with a leader that has not been deposed.
        if not subject_count(await current_info(js, stream, subject)):
            return None
    raise ServiceUnavailableError


async def _unless_missing(getting: Awaitable[RawStreamMsg]) -> RawStreamMsg | None:
    try:
        return await getting
    except NotFoundError as error:
        if error.err_code != _NO_MESSAGE:  # A missing stream is a fault, not an empty log.
            raise
        return None
