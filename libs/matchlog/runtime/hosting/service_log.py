"""Service logs: one line of JSON for each event, or columns on a terminal."""

import contextlib
import logging
import os
import sys
from contextvars import ContextVar

import msgspec
import structlog
from structlog.typing import EventDict, Processor

CALL_IDS: ContextVar[dict[str, str]] = ContextVar("call_ids")
"""The match and the request that is being answered, which every line then names."""


class _Writer:
    """A line that cannot be written, as on a full disk, is dropped rather than failing its call."""

    def info(self, line: str | bytes) -> None:
        data = line.encode(errors="replace") if isinstance(line, str) else line
        with contextlib.suppress(OSError):
            os.write(sys.stderr.fileno(), data + b"\n")

    debug = warning = error = exception = critical = info


def _encode(event: object, **_: object) -> bytes:
    return msgspec.json.encode(event, enc_hook=repr)


def configure_logs(service: str, level: str) -> None:
    def add_context(_: object, __: str, event: EventDict) -> EventDict:
        return {"service": service, **CALL_IDS.get({}), **event}

    # asyncio logs a warning, which is not JSON, whenever nats-py's TLS connection is closed.
    logging.getLogger("asyncio").addFilter(lambda record: "eof_received" not in str(record.msg))
    # Tracebacks are plain, since a fancy one would print local variables, seeds among them.
    renderers: list[Processor] = (
        [structlog.dev.ConsoleRenderer(exception_formatter=structlog.dev.plain_traceback)]
        if sys.stderr.isatty()
        else [structlog.processors.format_exc_info, structlog.processors.JSONRenderer(_encode)]
    )
    structlog.configure(
        processors=[
            add_context,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso"),
            *renderers,
        ],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: _Writer(),
        cache_logger_on_first_use=True,
    )
