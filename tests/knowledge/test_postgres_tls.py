"""TLS to a real PostgreSQL. Each address must do for Toolcrib what it does for psql."""

from types import SimpleNamespace
from urllib.parse import quote

import pytest
from knowledge.certificates import LOOPBACK, Certificate
from knowledge.collection import Collection
from knowledge.postgres_server import PASSWORD

# The server lets `sealed` in only with TLS and `bare` only without, so a login shows which it was.
RULES = b"""hostssl all sealed 127.0.0.1/32 scram-sha-256
hostnossl all bare 127.0.0.1/32 scram-sha-256
host all crib 127.0.0.1/32 scram-sha-256
"""
AUTHORITY, STRANGER = Certificate("Test authority"), Certificate("Another authority")
CERTIFICATES = {
    "issued": Certificate("Database", AUTHORITY, LOOPBACK),
    "expired": Certificate("Database", AUTHORITY, LOOPBACK, days_left=-1),
    "self-signed": Certificate("127.0.0.1"),
    "none": None,
}
FILES = {
    "own ca.pem": AUTHORITY.pem,
    "other.pem": STRANGER.pem,
    "bundle.pem": STRANGER.pem + AUTHORITY.pem.replace(b"\n", b"\r\n"),
    "self.pem": CERTIFICATES["self-signed"].pem,
    "empty.pem": b"No certificate.\n",
}
OWN = f"sslrootcert={quote('own ca.pem')}"
BY_NAME = "host=localhost hostaddr=127.0.0.1 port={port} dbname=postgres user=sealed"

# By the server's certificate: the user, the options, and a word of the error if there must be one.
CASES = {
    "issued": [
        ("sealed", "", None),
        ("sealed", "sslmode=prefer", None),
        ("sealed", "sslmode=allow", None),
        ("sealed", "sslmode=disable", "no encryption"),
        ("bare", "sslmode=disable", None),
        ("bare", "", None),
        ("bare", "sslmode=require", "pg_hba"),
        ("sealed", "sslmode=require&channel_binding=require", None),
        ("sealed", f"sslmode=require&{OWN}", None),
        ("sealed", "sslmode=require&sslrootcert=other.pem", "certificate"),
        ("sealed", f"sslmode=verify-ca&{OWN}", None),
        ("sealed", "sslmode=verify-ca&sslrootcert=other.pem", "certificate"),
        ("sealed", f"{OWN}&application_name=crib&sslmode=verify-full", None),
        ("sealed", "sslmode=verify-full&sslrootcert=bundle.pem", None),
        ("sealed", "sslmode=verify-full&sslrootcert=other.pem", "certificate"),
        ("sealed", "sslmode=verify-full&sslrootcert=missing.pem", "missing.pem"),
        ("sealed", "sslmode=verify-full&sslrootcert=empty.pem", "empty.pem"),
        ("sealed", "sslmode=verify-full", "certificate"),
        ("sealed", "sslmode=verify-ca", "sslrootcert"),
        ("sealed", "sslrootcert=system", "certificate"),
        ("sealed", "sslmode=require&sslrootcert=system", "verify-full"),
        ("sealed", "sslmode=verify_full", "sslmode"),
        (None, f"{BY_NAME} sslmode=verify-ca sslrootcert='own ca.pem'", None),
        (None, f"{BY_NAME} sslmode=verify-full sslrootcert='own ca.pem'", "localhost"),
    ],
    "expired": [
        ("sealed", "sslmode=require", None),
        ("sealed", f"sslmode=verify-ca&{OWN}", "xpired"),
    ],
    "self-signed": [
        ("sealed", "sslmode=require", None),
        ("sealed", "sslmode=verify-ca&sslrootcert=self.pem", None),
        ("sealed", f"sslmode=verify-ca&{OWN}", "certificate"),
    ],
    "none": [
        ("crib", "sslmode=prefer", None),
        ("crib", "sslmode=require", "TLS"),
        ("crib", f"sslmode=verify-full&{OWN}", "TLS"),
    ],
}


@pytest.fixture(scope="module")
def cluster(postgres):
    cluster = postgres.cluster
    for user in ("sealed", "bare"):
        cluster.sql(f"CREATE ROLE {user} LOGIN SUPERUSER PASSWORD '{PASSWORD}'").check_returncode()
    cluster.write("pg_hba.conf", RULES)
    yield cluster
    cluster.present(None)
    cluster.sql("REASSIGN OWNED BY sealed, bare TO crib; DROP ROLE sealed, bare").check_returncode()


@pytest.fixture
def client(crib, cluster, monkeypatch):
    for name, content in FILES.items():
        (crib.project / name).write_bytes(content)
    monkeypatch.chdir(crib.project)
    crib.env = {name: value for name, value in crib.env.items() if not name.startswith("PG")}

    def point_at(user, options):
        url = f"{cluster.url.replace('crib@', f'{user}@')}?{options}".rstrip("?")
        url = url if user else options.format(port=cluster.port)
        crib.run("config", "set", "knowledge_url", url)
        return url

    def error_of(user, options, **env):
        """Toolcrib's error, if it has one, which is when psql has one."""
        url = point_at(user, options)
        answer = crib.with_env(**env).run("knowledge", "list", code=None)
        error = str(answer["error"]) if isinstance(answer, dict) else None
        psql = cluster.sql("SELECT 1", url, HOME=str(crib.user), **env)
        assert bool(error) == bool(psql.returncode), (url, error, psql.stderr)
        return error

    point_at("crib", "")
    crib.run("secret", "set", "STORE_KEY", stdin=PASSWORD)
    crib.run("config", "set", "knowledge_secret", "STORE_KEY")
    crib.run("config", "set", "knowledge_backend", "postgres")
    return SimpleNamespace(point_at=point_at, error_of=error_of)


@pytest.mark.parametrize("certificate", CASES)
def test_an_address_does_what_it_does_for_libpq(cluster, client, certificate):
    cluster.present(CERTIFICATES[certificate])
    for user, options, word in CASES[certificate]:
        error = client.error_of(user, options)
        assert word in error and PASSWORD not in error if word else not error, (options, error)


def test_roots_come_from_the_system_or_from_libpqs_own_file(crib, cluster, client):
    cluster.present(CERTIFICATES["issued"])
    trusted = str(crib.project / "own ca.pem")
    assert not client.error_of("sealed", "sslrootcert=system", SSL_CERT_FILE=trusted)
    (crib.user / ".postgresql").mkdir()
    (crib.user / ".postgresql/root.crt").write_bytes(AUTHORITY.pem)
    assert not client.error_of("sealed", "sslmode=verify-full")
    (crib.user / ".postgresql/root.crt").write_bytes(STRANGER.pem)
    assert "certificate" in client.error_of("sealed", "sslmode=require")


def test_a_collection_is_kept_over_tls(crib, cluster, client, embeddings):
    cluster.present(CERTIFICATES["issued"])
    client.point_at("sealed", f"sslmode=verify-full&{OWN}")
    notes, text = Collection(crib), "The car needs new tyres before winter."
    notes.add("filler words go here " * 2_000 + "\n\n" + text)
    assert text in notes.found("automobile tyres winter")[0]
    notes.run("delete", "--all")
