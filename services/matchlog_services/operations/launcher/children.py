"""Child processes that are started again when they die, and never outlive their parent."""

import asyncio
import contextlib
import os
import time
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, Protocol

from matchlog.runtime.hosting.host import READY

_STOP_SECONDS = 10.0
_STEADY_SECONDS = 10.0
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.1, 5.0
_MAX_LOG_BYTES = 32 << 20


@contextlib.asynccontextmanager
async def process_group() -> AsyncIterator[int]:
    """A group that is sent SIGTERM when this process ends, even by SIGKILL.

    Its leader is a shell that waits for our end of a pipe to close. Being in a group of their own
    also keeps the terminal's Ctrl-C from the children, so that they are stopped in order.
    """
    leader = await asyncio.create_subprocess_exec(
        "sh", "-c", "read _; kill 0", stdin=asyncio.subprocess.PIPE, process_group=0
    )
    try:
        yield leader.pid
    finally:
        assert leader.stdin
        leader.stdin.close()
        await leader.wait()


def open_log(path: Path) -> BinaryIO:
    try:
        if path.exists() and path.stat().st_size > _MAX_LOG_BYTES:
            path.replace(path.with_suffix(".old"))
        return path.open("ab")
    except OSError:  # On a full disk it is better to run with no log than not at all.
        return Path(os.devnull).open("ab")


class Process(Protocol):
    pid: int
    stdout: asyncio.StreamReader | None

    @property
    def returncode(self) -> int | None: ...
    async def wait(self) -> int: ...
    def terminate(self) -> None: ...
    def kill(self) -> None: ...


@dataclass
class Child:
    name: str
    command: Sequence[str]
    log_file: Path
    group: int
    environment: Mapping[str, str] | None = None
    inherit: Sequence[int] = ()
    has_news: bool = False
    """Whether the lines that it prints are for the operator."""
    process: Process = field(init=False)

    async def start(self) -> None:
        with open_log(self.log_file) as log:
            self.process = await asyncio.create_subprocess_exec(
                *self.command,
                stdin=asyncio.subprocess.DEVNULL,
                stdout=asyncio.subprocess.PIPE,
                stderr=log,
                env=self.environment,
                pass_fds=self.inherit,
                process_group=self.group,
            )

    async def restart(self) -> None:
        await self.start()

    async def next_line(self) -> str:
        """The next line of its output, or nothing if it dies before writing one."""
        assert self.process.stdout
        return (await self.process.stdout.readline()).decode().strip()

    def last_log_line(self) -> str:
        lines = self.log_file.read_text(errors="replace").strip().splitlines()
        return lines[-1] if lines else "it said nothing"

    async def keep_alive(self, say: Callable[[str], None], restarted: Callable[[], None]) -> None:
        pause = _FIRST_PAUSE_SECONDS
        while True:
            started = time.monotonic()
            while self.has_news and (line := await self.next_line()):
                if not line.startswith(READY):
                    say(line)
            await self.process.wait()
            say(f"{self.name} ended with status {self.process.returncode}; starting it again.")
            steady = time.monotonic() - started > _STEADY_SECONDS
            pause = _FIRST_PAUSE_SECONDS if steady else min(2 * pause, _LONGEST_PAUSE_SECONDS)
            await asyncio.sleep(pause)
            await self.restart()
            restarted()

    async def stop(self) -> None:
        if not hasattr(self, "process"):  # It was never started.
            return
        with contextlib.suppress(ProcessLookupError):
            self.process.terminate()
            try:
                await asyncio.wait_for(self.process.wait(), _STOP_SECONDS)
            except TimeoutError:
                self.process.kill()
                await self.process.wait()
