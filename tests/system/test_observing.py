"""A service's other ports: probes, metrics and TLS. And the limits that rules enforces."""

import asyncio
import contextlib
import json
import subprocess
import urllib.request

import grpc
import pytest
from grpc import StatusCode
from grpc_health.v1 import health_pb2, health_pb2_grpc
from prometheus_client.parser import text_string_to_metric_families

from matchlog.client import ServerError
from matchlog.runtime.hosting.host import READY
from matchlog.v1.replay_pb2 import ListMatchesRequest
from tests.support.harness import MATCHLOG, Platform, environment, eventually
from tests.support.matches import DRAFT, act_request, call, fails, seated
from tests.tools.chaos.network import reserved_port

LOG_ENTRIES, LIVE_MATCHES = 12, 3
FULL = StatusCode.RESOURCE_EXHAUSTED
HEALTH = health_pb2.HealthCheckResponse


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    limits = ["--limit", f"log_entries={LOG_ENTRIES}", "--limit", f"live-matches={LIVE_MATCHES}"]
    with Platform(tmp_path_factory.mktemp("observing"), *limits) as running:
        yield running


@contextlib.contextmanager
def serving(platform, *words, **settings):
    """One more process, with the ports that it has chosen for probes and metrics."""
    command = [*MATCHLOG, "serve", *words, "--probe-port", "0", "--metrics-port", "0"]
    settings = environment(platform.home, **{"MATCHLOG_NATS_URL": platform.nats_url} | settings)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=platform.home, env=settings, **pipes) as process:
        try:
            yield process, json.loads(process.stderr.readline())
        finally:
            process.terminate()


def address_of(process):
    return process.stdout.readline().strip().removeprefix(READY)


async def health(port, service=""):
    async with grpc.aio.insecure_channel(f"127.0.0.1:{port}") as channel:
        check = health_pb2_grpc.HealthStub(channel).Check
        return (await check(health_pb2.HealthCheckRequest(service=service))).status


def metrics(port):
    with urllib.request.urlopen(f"http://127.0.0.1:{port}/metrics") as response:
        families = text_string_to_metric_families(response.read().decode())
        return {(s.name, *s.labels.values()): s.value for one in families for s in one.samples}


async def test_a_service_that_waits_for_nats_is_alive_but_not_ready(platform):
    with contextlib.ExitStack() as holders:
        nowhere = f"nats://127.0.0.1:{reserved_port(holders)}"
        with serving(platform, "timers", MATCHLOG_NATS_URL=nowhere) as (_, ports):
            assert await health(ports["probe_port"], "liveness") == HEALTH.SERVING
            assert await health(ports["probe_port"]) == HEALTH.NOT_SERVING
            assert metrics(ports["metrics_port"])["matchlog_ready",] == 0


async def test_metrics_count_what_a_service_does(platform):
    with serving(platform, "rules", "--game", "volt", "--key", "data/signing.key") as (own, ports):
        address = address_of(own)
        async with seated(platform) as match:
            before, seat = metrics(ports["metrics_port"]), match.seats[0]
            await call(address, act_request(seat, DRAFT), seat.token)
            with fails(StatusCode.UNAUTHENTICATED):
                await call(address, act_request(seat, DRAFT))
            after = metrics(ports["metrics_port"])
    assert after["matchlog_call_seconds_count", "Act", "OK"] == 1
    assert after["matchlog_call_seconds_count", "Act", "UNAUTHENTICATED"] == 1
    assert after["matchlog_append_seconds_count",] > before["matchlog_append_seconds_count",]
    assert after["matchlog_live_matches",] == after["matchlog_ready",] == 1


async def test_a_services_own_port_speaks_tls_and_its_probes_do_not(platform, monkeypatch):
    assert platform.run("secrets", "tls", "--host", "127.0.0.1").returncode == 0
    folder = platform.home / "tls"
    flags = ["--tls-cert", folder / "site.crt", "--tls-key", folder / "site.key"]
    with serving(platform, "replay", *flags) as (process, ports):
        address, search = address_of(process), ListMatchesRequest()
        for untrusting in (address, f"https://{address}"):
            with pytest.raises(ServerError):
                await call(untrusting, search, patience_seconds=0)
        monkeypatch.setenv("MATCHLOG_CA", str(folder / "ca.crt"))
        assert await call(f"https://{address}", search) == await call(platform.address, search)

        async def is_ready():
            return await health(ports["probe_port"]) == HEALTH.SERVING

        await eventually(is_ready, "replay to be ready")


async def test_a_full_log_takes_only_a_resignation_that_counts(platform):
    async with seated(platform) as match:
        await match.place_robots()
        seat = match.seats[0]
        with fails(FULL, f"limit of {LOG_ENTRIES} log_entries"):
            for _ in range(LOG_ENTRIES):
                await seat.act(DRAFT)
        assert len(await match.history()) == LOG_ENTRIES
        assert (await seat.resign()).accepted
        with fails(FULL, "log is full"):
            await seat.resign()


async def test_a_full_server_opens_no_match_until_a_finished_one_has_left_memory(platform):
    async with platform.client() as client, seated(platform, "mine-map", 1, {}) as match:
        for _ in range(LIVE_MATCHES - 1):
            await client.create_match("mine-map")
        with fails(FULL, f"limit of {LIVE_MATCHES} live_matches"):
            await client.create_match("mine-map")
        assert (await match.seats[0].resign()).accepted

        async def opens():
            with contextlib.suppress(ServerError):
                await asyncio.sleep(0.5)  # Each try counts against the limit on new matches.
                return await client.create_match("mine-map")

        await eventually(opens, "room for a match")
