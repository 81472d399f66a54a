"""A PostgreSQL cluster of the tests' own, with a password, on a loopback port."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from harness.loopback import free_port
from harness.waiting import until

PASSWORD = "postgres-test-password"


class Postgres:
    def __init__(self, programs):
        self.folder = Path(tempfile.mkdtemp(prefix="toolcrib-postgres-"))
        self.programs, self.launcher = programs, []
        self.options = {"cwd": self.folder, "env": {"LC_ALL": "C"}}
        if os.geteuid() == 0:
            self.become_nobody()
        self.port = free_port()
        self.url = f"postgresql://crib@127.0.0.1:{self.port}/postgres"
        (self.folder / "password").write_text(PASSWORD)
        (self.folder / "password").chmod(0o644)
        words = ["-Ddata", "-Ucrib", "-Ascram-sha-256", "--pwfile=password", "-EUTF8", "--no-sync"]
        subprocess.run(
            [*self.launcher, self.programs / "initdb", *words], check=True, **self.options
        )

    def become_nobody(self):
        """PostgreSQL refuses to run as root. In root's home, it goes by another name instead."""
        if all(folder.stat().st_mode & 0o001 for folder in self.programs.parents):
            shutil.chown(self.folder, "nobody")
            self.options |= {"user": "nobody", "group": 65534, "extra_groups": []}
        else:
            self.launcher = [shutil.which("unshare"), "--map-user=nobody", "--map-group=65534"]

    def start(self):
        words = ["-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-F"]
        self.process = subprocess.Popen(
            [*self.launcher, self.programs / "postgres", *words], **self.options
        )
        until(self.is_ready)

    def is_ready(self):
        assert self.process.poll() is None, "PostgreSQL ended"
        words = ["-q", "-h", "127.0.0.1", "-p", str(self.port), "-U", "crib", "-d", "postgres"]
        return subprocess.run([self.programs / "pg_isready", *words]).returncode == 0

    def sql(self, statement, url=None, **env):
        """The finished psql. It is libpq, and so shows what an address should do."""
        return subprocess.run(
            [self.programs / "psql", "-XAtw", "-d", url or self.url, "-c", statement],
            env={"HOME": str(self.folder), "PGPASSWORD": PASSWORD, **env},
            capture_output=True,
            text=True,
        )

    def write(self, name, content):
        """A file of the cluster, which only the server's user may read."""
        path = self.folder / "data" / name
        path.write_bytes(content)
        path.chmod(0o600)
        os.chown(path, path.parent.stat().st_uid, -1)

    def present(self, certificate):
        """Starts again with this certificate, or with no TLS for None."""
        self.stop()
        self.write("postgresql.auto.conf", b"ssl = on" if certificate else b"")
        if certificate:
            self.write("server.crt", certificate.pem)
            self.write("server.key", certificate.key_pem)
        self.start()

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)
