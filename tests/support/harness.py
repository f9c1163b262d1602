"""A real platform for tests: `matchlog up` in a process of its own, with folders of its own."""

import asyncio
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

from matchlog.client import Client
from matchlog.log.signing import Signer
from matchlog.runtime.auth.staff import ORGANIZER

ROOT = Path(__file__).parents[2]
MATCHLOG = [sys.executable, "-m", "matchlog_services.cli"]
PATIENCE_SECONDS = 90


def wait_for(condition, what):
    """Returns the condition's first true value."""
    give_up_at = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < give_up_at, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


async def eventually(condition, what):
    """`wait_for` with an async condition. Its pauses grow, since each look may read a whole log."""
    started = time.monotonic()
    while not (value := await condition()):
        waited = time.monotonic() - started
        assert waited < PATIENCE_SECONDS, f"gave up waiting for {what}"
        await asyncio.sleep(min(0.02 + waited / 10, 0.2))
    return value


def environment(home, **settings):
    """Keeps a command away from the user's own state and server. The cache of nats-server stays."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("MATCHLOG_") or name == "MATCHLOG_NATS_SERVER"
    }
    own = {"XDG_STATE_HOME": str(home / "state"), "XDG_DATA_HOME": str(home / "share")}
    own["SSL_CERT_FILE"] = os.devnull  # aiohttp would parse every public authority as it loads.
    return {**inherited, **own, "COLUMNS": "100", **settings}


def matchlog(*arguments, home, stdin="", cwd=None, **settings):
    return subprocess.run(
        [*MATCHLOG, *map(str, arguments)],
        env=environment(home, **settings),
        cwd=cwd or home,
        input=stdin,
        capture_output=True,
        text=True,
        timeout=3 * PATIENCE_SECONDS,
    )


class Platform:
    """Use it with `with`. It can be stopped and started again on the same data and port."""

    def __init__(self, home: Path, *flags: str, **settings: str):
        self.home, self.data = home, home / "data"
        self.port = 0
        self._flags, self._settings = flags, settings

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.output = self.home / "up.txt"
        command = [*MATCHLOG, "up", "--data", self.data, "--port", str(self.port), *self._flags]
        with self.output.open("w") as output:
            self.process = subprocess.Popen(
                command, env=environment(self.home, **self._settings), stdout=output, stderr=output
            )
        try:
            self.port = int(wait_for(self._reported_port, "the platform to start"))
        except BaseException:
            self.stop()
            raise
        self.address = f"127.0.0.1:{self.port}"
        self.signer = Signer.load(self.data / "signing.key")
        self.organizer_token = ORGANIZER.token(self.signer)
        return self

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE_SECONDS)

    def _reported_port(self):
        said = self.output.read_text()
        assert self.process.poll() is None, said
        found = re.search(r"gRPC +127\.0\.0\.1:(\d+)", said)
        return found and found[1]

    def client(self, name="Player", token=""):
        return Client(self.address, name=name, token=token, patience_seconds=PATIENCE_SECONDS)

    def organizer(self):
        return self.client(token=self.organizer_token)

    def run(self, *arguments, **keywords):
        """Runs a command as the user who started the platform."""
        return matchlog(*arguments, home=self.home, **keywords)

    def pids(self):
        """By name: nats, gateway, rules-GAME, matchmaking, replay, timers, bots."""
        return json.loads((self.data / "run/processes.json").read_text())

    def kill(self, name, number=signal.SIGKILL):
        os.kill(self.pids()[name], number)

    @property
    def nats_url(self):
        password = re.search(r'password: "(\w+)"', (self.data / "run/nats.conf").read_text())[1]
        ports = self.data / f"run/nats-server_{self.pids()['nats']}.ports"
        address = json.loads(ports.read_text())["nats"][0].removeprefix("nats://")
        return f"nats://matchlog:{password}@{address}"
