"""A NATS server for tests: in a container where there is an engine, and a process otherwise."""

import contextlib
import json
import os
import re
import subprocess
from pathlib import Path

import docker

from matchlog_services.operations.launcher.nats_binary import SETTING, find_nats_server
from tests.support.harness import ROOT, wait_for

DOCKERFILE = ROOT / "deploy/Dockerfile"


def no_engine():
    """Why no container can be run, if none can. Only a socket that is there is dialled."""
    address = os.environ.get("DOCKER_HOST") or docker.ContextAPI.get_current_context().Host
    if not address.startswith("unix://"):  # Its containers' ports would not be on loopback.
        return f"the container engine at {address} is not on this machine"
    if not Path(address.removeprefix("unix://")).is_socket():
        return f"there is no container engine at {address}"
    try:
        with contextlib.closing(docker.DockerClient(address, timeout=10)) as engine:
            engine.ping()
    except (docker.errors.DockerException, OSError) as error:
        return f"the container engine at {address} does not answer: {error}"
    return None


def running_nats(folder):
    """A context that gives its port on loopback. A nats-server that is asked for by name wins."""
    return _process(folder) if os.environ.get(SETTING) or no_engine() else _container()


@contextlib.contextmanager
def _container():
    from testcontainers.community.nats import NatsContainer

    image = re.search(r"^FROM (nats:\S+)", DOCKERFILE.read_text(), re.MULTILINE)[1]
    with NatsContainer(image, jetstream=True) as container:
        yield container.nats_host_and_port()[1]


@contextlib.contextmanager
def _process(folder):
    flags = ["-js", "-sd", folder, "-a", "127.0.0.1", "-p", "-1", "--ports_file_dir", folder]
    with subprocess.Popen([find_nats_server(print), *flags], stderr=subprocess.DEVNULL) as server:
        try:
            ports = wait_for(lambda: "".join(f.read_text() for f in folder.glob("*.ports")), "NATS")
            yield int(json.loads(ports)["nats"][0].rpartition(":")[2])
        finally:
            server.terminate()
