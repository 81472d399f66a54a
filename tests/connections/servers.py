"""Real servers on loopback that take a password, and take it only over TLS."""

import contextlib
import shutil
import subprocess

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from harness.loopback import free_port, is_open
from harness.waiting import until
from knowledge.postgres_server import PASSWORD, Postgres


def postgres_with_tls(programs, certificate_folder):
    cluster = Postgres(programs)
    data = cluster.folder / "data"
    key = shutil.copyfile(certificate_folder / "server.pem", data / "server.pem")
    key.chmod(0o600)
    shutil.chown(key, data.stat().st_uid)
    with (data / "postgresql.conf").open("a") as settings:
        settings.write("ssl = on\nssl_cert_file = 'server.pem'\nssl_key_file = 'server.pem'\n")
    (data / "pg_hba.conf").write_text("hostssl all all 127.0.0.1/32 scram-sha-256\n")
    return cluster


@contextlib.contextmanager
def redis_with_tls(program, certificate_folder):
    """Gives its port."""
    port, pem = free_port(), certificate_folder / "server.pem"
    options = {"bind": "127.0.0.1", "port": 0, "save": "", "requirepass": PASSWORD}
    options |= {"tls-port": port, "tls-cert-file": pem, "tls-key-file": pem}
    options |= {"tls-auth-clients": "no"}
    words = [word for name, value in options.items() for word in (f"--{name}", str(value))]

    def is_listening():
        assert process.poll() is None, "Redis ended"
        return is_open(port)

    with subprocess.Popen([program, *words], cwd=certificate_folder) as process:
        try:
            until(is_listening)
            yield port
        finally:
            process.kill()


class MailServer:
    """Keeps what it is sent in `envelopes`."""

    def __init__(self, certificate):
        self.port, self.envelopes = free_port(), []
        self._controller = Controller(
            self,
            hostname="127.0.0.1",
            port=self.port,
            ready_timeout=60,
            tls_context=certificate.context,
            require_starttls=True,
            auth_required=True,
            authenticator=self._authenticate,
        )

    def _authenticate(self, _server, _session, _envelope, _mechanism, login):
        return AuthResult(success=login.password == PASSWORD.encode(), handled=False)

    async def handle_DATA(self, _server, _session, envelope):
        self.envelopes.append(envelope)
        return "250 Accepted"

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()
