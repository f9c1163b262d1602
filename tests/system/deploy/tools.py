"""The programs that check deploy/ and k8s/, and a copy of both folders to run them on."""

import functools
import ipaddress
import json
import os
import secrets
import shutil
import subprocess
import sys

import pytest
import yaml

from matchlog_services.operations.secrets.folder import fill
from tests.support.harness import PATIENCE_SECONDS, ROOT

OVERLAYS = sorted(folder.name for folder in (ROOT / "k8s/overlays").iterdir())
COMPOSE_FILES = {"one-node": ["compose.yaml"], "cluster": ["compose.yaml", "compose.cluster.yaml"]}


def tool(name):
    path = ROOT / "build/deploy-tools/bin" / name
    if not path.exists():
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"{name} is missing; `make deploy-tools` installs it")
    return path


def run(*command, home, stdin=None, check=True):
    """With a home of its own, so that no tool finds the user's cluster or engine."""
    done = subprocess.run(
        list(map(str, command)),
        env={"HOME": str(home)},
        input=stdin,
        capture_output=True,
        text=True,
        timeout=PATIENCE_SECONDS,
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def loopback_addresses(count):
    """Of a range of their own, so that each process can keep the ports that it is given."""
    if sys.platform != "linux":
        pytest.skip("only Linux has all of 127.0.0.0/8 on loopback")
    first = ipaddress.IPv4Address(bytes([127, 1 + secrets.randbelow(250), secrets.randbits(8), 2]))
    return [str(first + number) for number in range(count)]


class Installation:
    """The two folders as an operator has them once `matchlog secrets` has run."""

    def __init__(self, folder):
        self.folder = folder
        local = shutil.ignore_patterns("secrets", "backups", ".env")
        for name in ("deploy", "k8s"):
            shutil.copytree(ROOT / name, folder / name, ignore=local)
        (folder / "deploy/backups").mkdir()
        self.secrets = folder / "deploy/secrets"
        self.site, *self.addresses = loopback_addresses(30)
        fill(self.secrets, [self.site, *self.addresses])
        self.compose, self.manifests = map(functools.cache, (self._compose, self._manifests))

    @property
    def organizer_token(self):
        return (self.secrets / "organizer-link.txt").read_text().strip().partition("#")[2]

    def _compose(self, set_up, certificate="private"):
        deploy = self.folder / "deploy"
        settings = (deploy / "example.env").read_text().replace("games.example.org", self.site)
        (deploy / ".env").write_text(settings.replace("=public", f"={certificate}"))
        files = [f"--file={deploy / name}" for name in COMPOSE_FILES[set_up]]
        command = [tool("docker-compose"), *files, "--profile=tools", "config", "--format=json"]
        done = run(*command, home=self.folder)
        assert not done.stderr
        return json.loads(done.stdout)

    def _manifests(self, overlay):
        done = run(
            tool("kubectl"), "kustomize", self.folder / "k8s/overlays" / overlay, home=self.folder
        )
        assert not done.stderr
        return list(yaml.load_all(done.stdout, yaml.CSafeLoader))
