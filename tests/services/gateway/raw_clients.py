"""More gateways for a running platform, each with flags of its own."""

import contextlib
import re
import subprocess
import urllib.request
from dataclasses import dataclass

from cryptography.hazmat.primitives import serialization

from matchlog.runtime.hosting.host import READY
from matchlog_services.operations.secrets.certificates import Authority, new_key
from tests.support.harness import MATCHLOG, PATIENCE_SECONDS, environment


@dataclass
class Gateway:
    port: int
    metrics_port: int
    organizer_token: str

    @property
    def address(self):
        return f"127.0.0.1:{self.port}"

    def metric(self, name):
        url = f"http://127.0.0.1:{self.metrics_port}/metrics"
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as page:
            found = re.search(f"^matchlog_gateway_{name} (.*)", page.read().decode(), re.MULTILINE)
        return float(found[1]) if found else 0

    def refusals(self, limit):
        return self.metric(f'refusals_total{{limit="{limit}"}}')


@contextlib.contextmanager
def gateway(platform, *flags, **limits):
    """Afterwards it must have logged no error."""
    settings = {
        "MATCHLOG_NATS_URL": platform.nats_url,
        "MATCHLOG_LIMITS": ",".join(f"{name}={value}" for name, value in limits.items()),
    }
    command = [*MATCHLOG, "serve", "gateway", "--port", "0", "--metrics-port", "0", *flags]
    log = platform.home / f"gateway-{len(list(platform.home.iterdir()))}.log"
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command,
            env=environment(platform.home, **settings),
            stdout=subprocess.PIPE,
            stderr=errors,
            text=True,
        ) as process,
    ):
        try:
            said = process.stdout.readline()
            assert said.startswith(READY), log.read_text()
            metrics_port = re.search(r'"metrics_port": ?(\d+)', log.read_text())[1]
            yield Gateway(int(said.rpartition(":")[2]), metrics_port, platform.organizer_token)
        finally:
            process.terminate()
            process.wait(PATIENCE_SECONDS)
    assert not re.search('"level":"error"|Traceback', log.read_text()), log.read_text()


def tls_flags(folder, *hosts):
    """Makes a certificate, and `ca.pem` to trust it by."""
    authority, key, pem = Authority.self_signed(new_key()), new_key(), serialization.Encoding.PEM
    certificate = authority.issue("test", key, hosts, is_client=False)
    plainly = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    (folder / "ca.pem").write_bytes(authority.certificate.public_bytes(pem))
    (folder / "cert.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "key.pem").write_bytes(key.private_bytes(pem, *plainly))
    return "--tls-cert", str(folder / "cert.pem"), "--tls-key", str(folder / "key.pem")
