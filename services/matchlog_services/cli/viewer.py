"""Shows one audited export on the replay page, from a web server in this process.

The export may be sealed, so every call needs the secret in the printed address. That keeps out
other users of this computer, and other sites' pages.
"""

import asyncio
import contextlib
import secrets
import signal
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from functools import partial
from itertools import islice
from typing import Any

from aiohttp import web
from google.protobuf.message import Message

from matchlog.core.wording import coded
from matchlog.log.history import History
from matchlog.log.info import voided_of
from matchlog.log.match import check_seat
from matchlog.log.redactions import Redactions
from matchlog.log.updates import refusals_in, updates_after
from matchlog.runtime.errors import denied
from matchlog.runtime.messaging.endpoints import service_errors
from matchlog.runtime.messaging.methods import BY_REQUEST_TYPE, Method
from matchlog.v1 import replay_pb2 as pb
from matchlog.v1.matchmaking_pb2 import ListGamesRequest, ListGamesResponse
from matchlog_services.cli.terminal import say
from matchlog_services.gateway.api.calls import Calls, Site
from matchlog_services.gateway.api.http_calls import add_calls
from matchlog_services.gateway.pages import add_pages
from matchlog_services.matchmaking.lobby.games import describe_games
from matchlog_services.replay.updates import UPDATES_PER_PAGE

_LOOPBACK = "127.0.0.1"


async def show_in_browser(history: History, at: int | None, seat: int | None) -> None:
    """Serves until Ctrl-C."""
    check_seat(history.head, seat)
    if at is not None:
        history.at(at)
    place = {"at": at, "seat": seat}
    fragment = "&".join(f"{key}={value}" for key, value in place.items() if value is not None)
    stopped = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopped.set)

    async with _serving(history) as page:
        address = f"{page}#{fragment}" if fragment else page
        say(f"{history.head.info.match_id} passes its audit: {len(history)} entries.", "bold")
        say(address, "cyan")
        say("Only this computer can open that address. Ctrl-C stops.", "dim")
        # `open` may not return until the browser is closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        await stopped.wait()


@contextlib.asynccontextmanager
async def _serving(history: History) -> AsyncIterator[str]:
    secret, site = secrets.token_urlsafe(16), web.Application()
    add_calls(site, _calls(history, secret), Site(public_url=""))
    add_pages(site)
    runner = web.AppRunner(site, access_log=None, shutdown_timeout=1.0)
    await runner.setup()
    try:
        await web.TCPSite(runner, _LOOPBACK, 0).start()
        yield f"http://{_LOOPBACK}:{runner.addresses[0][1]}/file/{secret}"
    finally:
        await runner.cleanup()


def _calls(history: History, secret: str) -> Calls:
    """What the replay page asks. There is only one match, so no request need name it."""
    answers: dict[type[Message], Callable[[Any], Message]] = {
        ListGamesRequest: lambda _: ListGamesResponse(games=describe_games()),
        pb.GetMatchRequest: lambda _: pb.GetMatchResponse(match=history.head.info),
        pb.ListUpdatesRequest: partial(_list_updates, history),
        pb.ListRefusalsRequest: lambda _: pb.ListRefusalsResponse(refusals=refusals_in(history)),
        # Only a log that has passed gets this far.
        pb.AuditMatchRequest: lambda _: pb.AuditMatchResponse(
            passed=True, entry_count=len(history)
        ),
    }

    async def call(method: Method, body: bytes, token: str) -> bytes:
        with service_errors():
            if not (token.isascii() and secrets.compare_digest(token, secret)):
                raise denied(coded("viewer-address-needed"))
            return answers[method.request_type](method.decode(body)).SerializeToString()

    methods = (BY_REQUEST_TYPE[kind] for kind in answers)
    return {method: partial(call, method) for method in methods}


def _list_updates(history: History, request: pb.ListUpdatesRequest) -> pb.ListUpdatesResponse:
    seat = request.seat if request.HasField("seat") else None
    check_seat(history.head, seat)
    voiding = Redactions(voided=voided_of(history.head.info))
    updates = updates_after(history, seat, request.after, voiding, indexed=True)
    return pb.ListUpdatesResponse(
        updates=islice(updates, UPDATES_PER_PAGE), newest=history.head.newest_update[seat]
    )
