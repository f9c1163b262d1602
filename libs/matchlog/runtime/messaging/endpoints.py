"""Wraps a handler once, for every transport: decoding, tokens, roles, errors and the log line."""

import asyncio
import contextlib
import re
import time
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import nats.errors
import structlog
from google.protobuf.descriptor import ServiceDescriptor
from google.protobuf.message import Message
from grpc import StatusCode

from matchlog.core.errors import InputError
from matchlog.core.wording import coded
from matchlog.log.identifiers import check_request_id, is_match_id
from matchlog.log.record import BrokenLog
from matchlog.runtime.auth.access import require_role
from matchlog.runtime.auth.tokens import Tokens
from matchlog.runtime.errors import ServiceError, invalid, storage_failed
from matchlog.runtime.hosting.metrics import CALL_SECONDS
from matchlog.runtime.hosting.service_log import CALL_IDS
from matchlog.runtime.messaging.methods import Method, methods_of
from matchlog.v1.internal_pb2 import Grant

Handler: TypeAlias = Callable[[Message, Grant], Awaitable[Message]]

log = structlog.get_logger()


@contextlib.contextmanager
def service_errors() -> Iterator[None]:
    """Lets only ServiceError out. A bug is logged here, and its details stay here."""
    try:
        yield
    except ServiceError:
        raise
    except InputError as error:
        raise invalid(str(error)) from None
    except BrokenLog as error:
        log.error("a stored log is broken", index=error.index)
        raise ServiceError(
            StatusCode.DATA_LOSS, coded("stored-log-broken", cause=str(error))
        ) from None
    except nats.errors.Error as error:
        raise storage_failed(error) from error
    except Exception:
        log.exception("a call failed")
        raise ServiceError(StatusCode.INTERNAL, coded("server-failed")) from None


@dataclass(frozen=True, slots=True)
class Endpoint:
    method: Method
    handler: Handler
    tokens: Tokens
    invite_only: bool

    async def __call__(self, body: bytes, token: str) -> bytes:
        """Raises ServiceError, and nothing else."""
        started, status, ids = time.monotonic(), StatusCode.OK, dict[str, str]()
        context = CALL_IDS.set(ids)
        try:
            with service_errors():
                request = self.method.decode(body)
                ids |= _ids_of(request)
                caller = await self.tokens.resolve(token)
                require_role(caller, self.method.key, invite_only=self.invite_only)
                return (await self.handler(request, caller)).SerializeToString()
        except ServiceError as error:
            status = error.code
            raise
        finally:
            # Never the seat, the action, the verdict or an error's words: they may be secret.
            write = log.info if "request_id" in ids else log.debug
            seconds = time.monotonic() - started
            write(self.method.name, status=status.name, took_ms=round(seconds * 1000, 1))
            _timer_of(self.method.name, status.name).observe(seconds)
            CALL_IDS.reset(context)

    async def shielded(self, body: bytes, token: str) -> bytes:
        """A gRPC deadline cancels its handler at any await, which must not cut an append short."""
        return await asyncio.shield(self(body, token))


_timer_of = cache(CALL_SECONDS.labels)


def bind(
    service: ServiceDescriptor, *handlers: object, tokens: Tokens, invite_only: bool = False
) -> list[Endpoint]:
    """The RPC `GetMatch` is served by whichever handler has `get_match(request, caller)`."""

    def handler_of(method: Method) -> Handler:
        name = _snake_case(method.name)
        found: list[Handler] = [getattr(one, name) for one in handlers if hasattr(one, name)]
        assert len(found) == 1, f"{method.key} needs exactly one handler"
        return found[0]

    return [Endpoint(one, handler_of(one), tokens, invite_only) for one in methods_of(service)]


def _ids_of(request: Message) -> dict[str, str]:
    ids = {}
    if is_match_id(match_id := getattr(request, "match_id", "")):
        ids["match_id"] = match_id
    if request_id := getattr(request, "request_id", ""):
        check_request_id(request_id)
        ids["request_id"] = request_id
    return ids


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()
