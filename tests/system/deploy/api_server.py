"""A real kube-apiserver with its etcd, on loopback. With no kubelet, it runs no pod."""

import contextlib
import json
import secrets
import shutil
import socket
import subprocess

import yaml

from tests.support.harness import wait_for
from tests.system.deploy.tools import run, tool


class ApiServer(contextlib.ExitStack):
    def __init__(self, installation, folder):
        super().__init__()
        self.kubeconfig = folder / "kubeconfig"
        self._folder = folder
        self._address = installation.addresses[-2]
        for name in ("ca.crt", "site.crt", "site.key"):  # They are good for its address.
            shutil.copy(installation.secrets / name, folder)

    def start(self):
        token, store = secrets.token_hex(), f"http://{self._address}:2379"
        (self._folder / "tokens.csv").write_text(f"{token},operator,operator,system:masters\n")
        self._write_kubeconfig(token)
        self.spawn(
            "etcd",
            "--data-dir=etcd",
            f"--listen-client-urls={store}",
            f"--advertise-client-urls={store}",
            f"--listen-peer-urls=http://{self._address}:2380",
            f"--initial-advertise-peer-urls=http://{self._address}:2380",
            f"--initial-cluster=default=http://{self._address}:2380",
        )
        server = self.spawn(
            "kube-apiserver",
            f"--etcd-servers={store}",
            f"--bind-address={self._address}",
            f"--advertise-address={self._address}",
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=10.96.0.0/24",
            "--authorization-mode=RBAC",
            "--token-auth-file=tokens.csv",
            "--tls-cert-file=site.crt",
            "--tls-private-key-file=site.key",
            "--service-account-issuer=test",
            "--service-account-key-file=site.crt",
            "--service-account-signing-key-file=site.key",
            # No controller runs, so no namespace gets its default account.
            "--disable-admission-plugins=ServiceAccount",
        )

        def is_ready():
            assert server.poll() is None, (self._folder / "kube-apiserver.log").read_text()
            return self.kubectl("get", "--raw=/readyz", check=False).returncode == 0

        # Asking with kubectl all the while would slow the server's start.
        wait_for(lambda: server.poll() is not None or self._listens(), "the API server's port")
        wait_for(is_ready, "the API server")

    def spawn(self, name, *flags):
        with (self._folder / f"{name}.log").open("w") as log:
            command, settings = [tool(name), *flags], {"KUBECONFIG": str(self.kubeconfig)}
            process = subprocess.Popen(
                command, cwd=self._folder, env=settings, stdout=log, stderr=log
            )
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def kubectl(self, *arguments, **keywords):
        command = [tool("kubectl"), f"--kubeconfig={self.kubeconfig}", "--warnings-as-errors"]
        return run(*command, *arguments, home=self._folder, **keywords)

    def apply(self, objects, *flags, check=True):
        text = yaml.dump_all(objects, Dumper=yaml.CSafeDumper)
        return self.kubectl("apply", "--validate=strict", "-f-", *flags, stdin=text, check=check)

    def _listens(self):
        with socket.socket() as connection:
            return connection.connect_ex((self._address, 6443)) == 0

    def _write_kubeconfig(self, token):
        cluster = {"server": f"https://{self._address}:6443", "certificate-authority": "ca.crt"}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        self.kubeconfig.write_text(json.dumps(config))
