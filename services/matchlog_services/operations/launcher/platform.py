"""Starts the processes in order, keeps them running, and stops them in order."""

import asyncio
import contextlib
import errno
import json
import os
import socket
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from matchlog.core.errors import InputError
from matchlog.log.signing import Signer
from matchlog.runtime.auth.staff import HOUSE_BOTS, ORGANIZER
from matchlog.runtime.hosting.grpc_port import join_address
from matchlog.runtime.hosting.host import READY
from matchlog.runtime.hosting.settings import Tls
from matchlog_services.operations.backups.repair import FolderRepair, has_history
from matchlog_services.operations.integrity.witnesses import Witnesses
from matchlog_services.operations.launcher.children import Child, process_group
from matchlog_services.operations.launcher.data_folder import DataFolder
from matchlog_services.operations.launcher.fork_server import start_fork_server
from matchlog_services.operations.launcher.forked_child import ForkedChild
from matchlog_services.operations.launcher.nats_binary import find_nats_server
from matchlog_services.operations.launcher.nats_server import nats_child, start_nats

LOOPBACK = "127.0.0.1"
_START_SECONDS = 120
_GIVING_WAY = 5  # No action waits for matchmaking, and a hall of phones can keep it busy.
# Operators scrape these ports by number, so a new service goes last.
_METRICS_ORDER = ("matchmaking", "replay", "timers", "gateway", "bots", "copier")
_NOT_INHERITED = ("MATCHLOG_NATS_", "MATCHLOG_TLS_")


@dataclass
class LaunchOptions:
    """The addresses, TLS and settings with which the platform is started."""

    host: str = LOOPBACK
    port: int = 0
    public_url: str = ""
    """`{port}` in it stands for the port that the gateway gets."""
    tls: Tls | None = None
    policy: Mapping[str, str] = field(default_factory=dict)
    """Settings for every service, as environment variables."""
    first_metrics_port: int | None = None
    copy: Path | None = None
    """Where to keep the second copy. By default, where it was kept last time."""


@dataclass
class Platform:
    folder: DataFolder
    signer: Signer
    group: int
    options: LaunchOptions
    witnesses: Witnesses
    say: Callable[[str], None]
    is_new: bool
    """Whether neither the folder nor the copy had anything to go on from."""
    nats_url: str = ""
    address: str = ""
    """The gateway's, from this machine and without TLS."""
    public_url: str = ""
    children: dict[str, Child] = field(default_factory=dict)
    metrics_ports: dict[str, int] = field(default_factory=dict)
    supervisors: list[asyncio.Task[None]] = field(default_factory=list)

    @property
    def organizer_token(self) -> str:
        return ORGANIZER.token(self.signer)

    def service(self, name: str, *arguments: str, **settings: str) -> ForkedChild:
        """A child that runs `matchlog serve`. Secrets go in its environment, hidden from `ps`."""
        command = ["serve", *arguments]
        if name in self.metrics_ports:
            command += ["--metrics-port", str(self.metrics_ports[name])]
        # The user's own settings for a cluster, or for the gateway, are not for our children.
        inherited = {
            key: text for key, text in os.environ.items() if not key.startswith(_NOT_INHERITED)
        }
        environment = {
            **inherited,
            **self.options.policy,
            "MATCHLOG_NATS_URL": self.nats_url,
            **settings,
        }
        return ForkedChild(name, command, self.folder.logs / f"{name}.log", self.group, environment)

    async def start(self, child: Child) -> str:
        """Returns the address that the service reports once it is ready."""
        await child.start()
        self.children[child.name] = child
        while (line := await child.next_line()) and not line.startswith(READY):
            self.say(line)
        if not line:
            await child.process.wait()
            raise InputError(f"{child.name} did not start: {child.last_log_line()}")
        return line.removeprefix(READY)

    def write_process_list(self) -> None:
        pids = {name: child.process.pid for name, child in self.children.items()}
        partial = self.folder.run / "processes.partial"
        with contextlib.suppress(OSError):  # A full disk must not stop the restarts.
            partial.write_text(json.dumps(pids))
            partial.replace(self.folder.run / "processes.json")

    async def until_it_fails(self) -> None:
        """Raises if a process can never be started again, as when its data is lost."""
        await asyncio.gather(*map(asyncio.shield, self.supervisors))

    async def stop(self) -> None:
        """Clients first and NATS last, so that calls in flight are stored, answered and copied."""
        for supervisor in self.supervisors:
            supervisor.cancel()
        await asyncio.gather(*self.supervisors, return_exceptions=True)
        services = set(self.children) - {"copier", "nats"}
        for stage in (["bots"], ["gateway"], services, ["copier"], ["nats"]):
            children = [self.children.pop(name) for name in stage if name in self.children]
            await asyncio.gather(*(child.stop() for child in children))


@contextlib.asynccontextmanager
async def running_platform(
    folder: DataFolder,
    games: Sequence[str],
    say: Callable[[str], None],
    options: LaunchOptions | None = None,
) -> AsyncIterator[Platform]:
    options = options or LaunchOptions()

    def try_to_say(news: str) -> None:
        with contextlib.suppress(OSError):
            say(news)

    with folder.locked() as lock:
        _check_port(options.host, options.port)
        start_fork_server()
        binary = find_nats_server(say)
        repair = FolderRepair(folder, lock, Witnesses.of_folder(folder, options.copy), try_to_say)
        repair.prepare()
        witnesses, is_new = repair.witnesses, not has_history(folder, repair.witnesses)
        async with process_group() as group:
            signer = folder.signer()
            platform = Platform(folder, signer, group, options, witnesses, try_to_say, is_new)
            try:
                nats = platform.children["nats"] = nats_child(binary, folder, group, lock)
                nats.check_files = partial(_mend_if_damaged, platform, repair)
                platform.nats_url = await (start_nats if is_new else repair.start_when_sound)(nats)
                witnesses.remember_copy()
                async with asyncio.timeout(_START_SECONDS):
                    await _start_services(platform, games)
                platform.write_process_list()
                for child in platform.children.values():
                    supervising = child.keep_alive(try_to_say, platform.write_process_list)
                    platform.supervisors.append(asyncio.create_task(supervising))
                yield platform
            finally:
                await platform.stop()


async def _mend_if_damaged(platform: Platform, repair: FolderRepair) -> None:
    if await repair.is_needed():
        platform.say("nats-server's files are damaged. Every service is restarted to mend them.")
        services = (child for name, child in platform.children.items() if name != "nats")
        await asyncio.gather(*(child.stop() for child in services))
        await repair.mend()


async def _start_services(platform: Platform, games: Sequence[str]) -> None:
    options, key = platform.options, ["--key", str(platform.folder.key_file)]
    if first_port := options.first_metrics_port:
        names = [*(f"rules-{game}" for game in games), *_METRICS_ORDER]
        platform.metrics_ports = {name: port for port, name in enumerate(names, first_port)}

    async def start_gateway() -> None:
        flags = ["--public-url", options.public_url, "--host", options.host]
        if options.tls:  # Its certificate is not for 127.0.0.1, so local clients get another port.
            local_port = _free_port()
            flags += [
                "--tls-cert",
                str(options.tls.cert_file),
                "--tls-key",
                str(options.tls.key_file),
            ]
            flags += ["--local-port", str(local_port)]
        gateway = platform.service("gateway", "gateway", *flags)
        gateway.command = [*gateway.command, "--port", str(options.port)]
        bound_port = (await platform.start(gateway)).rpartition(":")[2]
        gateway.command = [*gateway.command[:-1], bound_port]
        platform.address = join_address(LOOPBACK, local_port if options.tls else int(bound_port))
        platform.public_url = options.public_url.replace("{port}", bound_port)

    matchmaking = platform.service("matchmaking", "matchmaking", *key)
    matchmaking.niceness = _GIVING_WAY
    others = [
        *(platform.service(f"rules-{game}", "rules", "--game", game, *key) for game in games),
        matchmaking,
        platform.service("replay", "replay", "--index", str(platform.folder.index_file)),
        platform.service("timers", "timers"),
    ]
    places = ["--data", str(platform.folder.path), "--copy", str(platform.witnesses.copies[0].path)]
    copier = platform.service("copier", "copier", *places, *key)
    copier.has_news = True
    outcomes = await asyncio.gather(
        start_gateway(), *map(platform.start, [*others, copier]), return_exceptions=True
    )
    for outcome in outcomes:
        if isinstance(outcome, BaseException):
            raise outcome
    # Nobody waits for the bots: a seat that is planned for one is there when they arrive.
    token = HOUSE_BOTS.token(platform.signer)
    bots = platform.service("bots", "bots", "--server", platform.address, MATCHLOG_TOKEN=token)
    await bots.start()
    platform.children[bots.name] = bots


def _free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as server:
        return int(server.getsockname()[1])


def _check_port(host: str, port: int) -> None:
    try:
        socket.create_server((host, port)).close()
    except OSError as error:
        cause = "is taken by another program" if error.errno == errno.EADDRINUSE else "is not ours"
        detail = "" if error.errno == errno.EADDRINUSE else f" ({os.strerror(error.errno or 0)})"
        raise InputError(f"port {port} {cause}{detail}; choose another with --port") from None
