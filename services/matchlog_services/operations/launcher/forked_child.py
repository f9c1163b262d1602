"""Starts a service as a fork of the fork server or, where there is none, as a new Python."""

import asyncio
import contextlib
import multiprocessing
import os
import signal
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Self

from matchlog_services.cli import main
from matchlog_services.operations.launcher.children import Child, Process, open_log
from matchlog_services.operations.launcher.fork_server import FORK_IS_SAFE

_FORKS = multiprocessing.get_context("forkserver")
_STATUS_UNKNOWN = 255  # What multiprocessing reports once the fork server itself has died.


class ForkedProcess:
    """Adapts a multiprocessing process to the `Process` protocol."""

    def __init__(self, process: multiprocessing.process.BaseProcess) -> None:
        assert process.pid
        self.pid = process.pid
        self.returncode: int | None = None
        self.stdout: asyncio.StreamReader | None = asyncio.StreamReader()
        self._process = process
        self._ended = asyncio.Event()
        asyncio.get_running_loop().add_reader(process.sentinel, self._note_end)

    @classmethod
    async def of(cls, child: Child) -> Self:
        reader, writer = _FORKS.Pipe(duplex=False)
        arguments = (child.command, child.environment, child.log_file, child.group, writer)
        with writer:
            process = _FORKS.Process(target=_run_command, args=arguments)
            process.start()
        fork = cls(process)
        assert fork.stdout
        protocol = asyncio.StreamReaderProtocol(fork.stdout)
        await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, reader)
        return fork

    async def wait(self) -> int:
        await self._ended.wait()
        assert self.returncode is not None
        return self.returncode

    def terminate(self) -> None:
        self._process.terminate()

    def kill(self) -> None:
        self._process.kill()

    def _note_end(self) -> None:
        asyncio.get_running_loop().remove_reader(self._process.sentinel)
        self._process.join()
        self.returncode = self._process.exitcode
        if self.returncode == _STATUS_UNKNOWN:  # Or the orphan would run beside its replacement.
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGTERM)
        self._ended.set()


@dataclass
class ForkedChild(Child):
    """Its `command` is the arguments of `matchlog`."""

    niceness: int = 0

    async def start(self) -> None:
        self.process = await (ForkedProcess.of(self) if FORK_IS_SAFE else self._start_python())
        if self.niceness:
            with contextlib.suppress(OSError):  # It may have ended already.
                os.setpriority(os.PRIO_PROCESS, self.process.pid, os.nice(0) + self.niceness)

    async def _start_python(self) -> Process:
        command = [sys.executable, "-P", "-m", "matchlog", *self.command]
        fresh = Child(self.name, command, self.log_file, self.group, self.environment)
        await fresh.start()
        return fresh.process


def _run_command(
    arguments: Sequence[str],
    environment: Mapping[str, str],
    log_file: Path,
    group: int,
    output: Connection,
) -> None:
    from setproctitle import setproctitle  # It is installed on Linux only.

    os.setpgid(0, group)
    with output, open_log(log_file) as log:
        os.dup2(output.fileno(), sys.stdout.fileno())
        os.dup2(log.fileno(), sys.stderr.fileno())
    # First, since it finds the title's place in memory by way of the original environment.
    setproctitle(" ".join(["matchlog", *arguments]))
    os.environ.clear()
    os.environ.update(environment)
    sys.exit(main(arguments))
