"""`up` and `serve` name what keeps them from starting."""

import socket

import pytest

from tests.services.cli.tools import complaint, output
from tests.support.harness import matchlog


def up(home, data=None, port=0, **settings):
    return matchlog("up", "--data", data or home / "data", "--port", port, home=home, **settings)


def test_a_port_that_is_taken(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is taken" in complaint(up(tmp_path, port=port))


def test_a_folder_that_is_in_use_is_left_to_its_owner(platform, tmp_path):
    holder = f"in use by another matchlog (process {platform.process.pid})"
    assert holder in complaint(up(tmp_path, platform.data))
    output(platform.run("list"))


def test_a_folder_that_is_a_file(tmp_path):
    (tmp_path / "data").touch()
    assert "cannot use" in complaint(up(tmp_path))


def test_matches_without_their_key_get_no_new_one(tmp_path):
    (tmp_path / "data/jetstream").mkdir(parents=True)
    assert "signing.key is missing" in complaint(up(tmp_path))
    assert not (tmp_path / "data/signing.key").exists()


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ("echo 'nats-server: v2.9.10'", "is version 2.9.10; 2.10.27 or later is needed"),
        ("echo 'nats-server: v2.10.26'", "is version 2.10.26"),
        ("echo hello", "is not a nats-server"),
        ("echo 'nats-server: v2.11.0'; echo 'no disk' >&2", "nats-server did not start: no disk"),
    ],
)
def test_an_unfit_nats_server(tmp_path, program, cause):
    binary = tmp_path / "nats-server"
    binary.write_text(f"#!/bin/sh\n{program}\n")
    binary.chmod(0o755)
    assert cause in complaint(up(tmp_path, MATCHLOG_NATS_SERVER=str(binary)))


def test_a_nats_server_that_is_not_there(tmp_path):
    done = up(tmp_path, MATCHLOG_NATS_SERVER=str(tmp_path / "missing"))
    assert "MATCHLOG_NATS_SERVER names" in complaint(done)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("rules", "needs --game"),
        ("matchmaking --key up.txt", "not an unencrypted Ed25519 private key"),
        ("replay --index missing/index.sqlite", "missing/index.sqlite"),
        ("timers --port {port}", "is the port taken?"),
    ],
)
def test_a_service_that_cannot_start(platform, arguments, cause):
    words = arguments.format(port=platform.port).split()
    assert cause in complaint(platform.run("serve", *words, MATCHLOG_NATS_URL=platform.nats_url))
