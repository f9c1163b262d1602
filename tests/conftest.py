import contextlib
import os

import pytest

from matchlog.log.signing import Signer
from matchlog.runtime.messaging.bus import Bus
from matchlog.runtime.messaging.nats_version import format_version
from matchlog.runtime.storage.streams import STREAMS, create_streams
from matchlog_services.operations.launcher.nats_binary import find_nats_server, version_of
from matchlog_services.operations.nats_install.program import NoNatsServer
from tests.support.harness import Platform
from tests.support.nats_server import running_nats
from tests.support.nats_versions import WANTED, use_nats

# So that a run ends on short files, with no worker still busy long after the others.
LONGEST_FIRST = (
    "tests/tools/chaos/",
    "tests/system/test_wheel.py",
    "tests/system/deploy/",
    "tests/libs/games/",
    "tests/browser/",
    "tests/compatibility/data/",
    "tests/system/",
    "tests/services/",
    "",
)


def pytest_addoption(parser):
    parser.addoption("--nats", choices=WANTED, help="the nats-server to test against")


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # Workers inherit the choice.
        try:
            use_nats(config.getoption("nats"))
        except NoNatsServer as error:
            raise pytest.UsageError(str(error)) from None


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Two for each core, since many tests wait for a clock, an election or another process."""
    return 2 * (os.cpu_count() or 1)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [*map(item.nodeid.startswith, LONGEST_FIRST)].index(True))


def pytest_report_header():
    path = find_nats_server(print)
    return f"nats-server {format_version(version_of(path))}: {path}"


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    """One for each file's tests, so that what they find does not depend on what ran before."""
    with Platform(tmp_path_factory.mktemp("platform")) as running:
        yield running


@pytest.fixture(scope="module")
def nats_port(tmp_path_factory):
    """A NATS server with JetStream and no streams, on loopback."""
    with running_nats(tmp_path_factory.mktemp("nats")) as port:
        yield port


@pytest.fixture
async def bus(nats_port):
    """With empty streams."""
    async with contextlib.aclosing(
        await Bus.connect(f"nats://127.0.0.1:{nats_port}", "test")
    ) as bus:
        await create_streams(bus.js)
        yield bus
        for stream in STREAMS:
            await bus.js.delete_stream(stream.name)


@pytest.fixture
def signer():
    return Signer()
