"""`matchlog serve NAME`: one service, as `up` runs each of them."""

import importlib
from argparse import Namespace
from collections.abc import Coroutine
from functools import partial
from typing import Any

import structlog
import uvloop

from matchlog.core.catalog import find_game
from matchlog.core.errors import InputError
from matchlog.log.signing import Signer
from matchlog.runtime.host import run_service, until_signalled
from matchlog.runtime.logs import configure_logs
from matchlog_services.cli.inputs import server_address
from matchlog_services.cli.parser import DEFAULT_PORT


def run(arguments: Namespace) -> None:
    configure_logs(arguments.name, arguments.log_level)
    uvloop.run(until_signalled(_service(arguments)))
    structlog.get_logger().info("stopped")


def _service(arguments: Namespace) -> Coroutine[Any, Any, None]:
    name = arguments.name
    # Each process loads its own service alone.
    service = importlib.import_module(f"matchlog_services.{name}")
    if name == "bots":
        work: Coroutine[Any, Any, None] = service.fill_seats(
            server_address(arguments), _needed(arguments, "token")
        )
        return work
    settings: dict[str, object] = {}
    if name == "rules":
        settings["game"] = find_game(_needed(arguments, "game"))
    if name in ("rules", "matchmaking"):
        settings["signer"] = Signer.load(_needed(arguments, "key"))
    if name == "replay":
        settings["index_file"] = arguments.index
    if name == "gateway":
        settings["public_url"] = arguments.public_url
    usual_port = DEFAULT_PORT if name == "gateway" else 0
    port = usual_port if arguments.port is None else arguments.port
    set_up = partial(service.set_up, **settings)
    return run_service(name, set_up, arguments.nats, arguments.host, port)


def _needed(arguments: Namespace, flag: str) -> Any:
    if value := getattr(arguments, flag):
        return value
    raise InputError(f"`serve {arguments.name}` needs --{flag}")
