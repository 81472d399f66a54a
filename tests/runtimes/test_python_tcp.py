"""Python's `socket`, `ssl` and asyncio on a `tcp` grant, and the clients of real servers."""

import os
import runpy
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
from harness.loopback import free_port
from harness.waiting import until
from knowledge.postgres_server import PASSWORD, Postgres
from runtimes.specs import spec
from runtimes.tcp_servers import Certificate, TcpServer, shout, shout_securely, smtp

pytestmark = pytest.mark.parametrize("runtime", ["python", "native-python"], indirect=True)

CLIENTS = Path(__file__).parent / "probes/tcp_clients.py"


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return Certificate(tmp_path_factory.mktemp("certificate"))


def install_clients(crib, runtime, **permissions):
    parameters = {
        "action": {"type": "string", "default": ""},
        "port": {"type": "integer", "default": 0},
        "authority": {"type": "string", "default": ""},
    }
    fields = {"parameters": parameters, "examples": [{"args": {}, "result": ""}]}
    crib.install(spec(runtime, CLIENTS.read_text(), permissions=permissions, **fields))


def compare(crib, actions, port, authority=""):
    """Each action gives in the tool what it gives here."""
    outside = runpy.run_path(str(CLIENTS))["subject"]
    for action in actions:
        args = {"action": action, "port": port, "authority": authority}
        assert crib.answer("subject", args) == outside(**args), action


def test_plain_connections(crib, runtime):
    with TcpServer(shout) as server:
        unused = free_port()
        install_clients(crib, runtime, tcp=[server.host, f"127.0.0.1:{unused}"])
        compare(crib, ["half_close", "silence", "readiness", "pool", "tasks"], server.port)
        compare(crib, ["closed_port"], unused)


def test_tls(crib, runtime, certificate):
    with TcpServer(shout_securely, certificate) as server:
        install_clients(crib, runtime, tcp=[server.host])
        actions = ["certificate", "unverified", "distrust", "tasks"]
        compare(crib, actions, server.port, certificate.authority)


def test_mail_after_starttls(crib, runtime, certificate):
    with TcpServer(smtp, certificate) as server:
        install_clients(crib, runtime, tcp=[server.host])
        args = {"action": "mail", "port": server.port}
        assert crib.error("subject", args)["code"] == "TLS_ERROR"
        assert crib.answer("subject", args | {"authority": certificate.authority}) == {}
        assert server.heard == [b"Subject: hi\r\n\r\nsent\r\n"]


@pytest.mark.parametrize("grant", ["none", "net"])
def test_another_protocol_than_http_is_pointed_to_tcp(crib, runtime, grant):
    with TcpServer(lambda server, _: server.heard.append("a connection")) as server:
        install_clients(crib, runtime, net=[server.host] if grant == "net" else [])
        error = crib.error("subject", {"action": "mail", "port": server.port})
        assert error["code"] == "PERMISSION_DENIED"
        assert "tcp" in error["suggestion"]
        assert server.heard == []


def test_a_port_is_not_reported_open_on_a_net_grant(crib, runtime):
    port = free_port()
    install_clients(crib, runtime, net=[f"127.0.0.1:{port}"])
    result = crib.call("subject", {"action": "closed_port", "port": port})
    assert result["status"] == "partial"
    assert "no connection was made" in result["warnings"][0]


@pytest.fixture(scope="module")
def postgres():
    programs = os.environ.get("TOOLCRIB_TEST_POSTGRES") or pytest.skip("no PostgreSQL is named")
    with Postgres(Path(programs).resolve()) as cluster:
        yield cluster


def database_tool(runtime, package, code, port, **permissions):
    """It connects only when it is given text."""
    permissions["tcp"] = [f"localhost:{port}"]
    examples = [{"args": {}, "result": ""}]
    return spec(runtime, code, dependencies=[package], permissions=permissions, examples=examples)


def test_postgres_with_a_revealed_password(crib, runtime, postgres):
    drivers = {"pg8000": "pg8000.dbapi"}
    if runtime == "native-python":
        drivers |= {"psycopg[binary]": "psycopg", "psycopg2-binary": "psycopg2"}
    crib.run("secret", "set", "DB_PASSWORD", stdin=PASSWORD)
    for package, module in drivers.items():
        code = f"""
            import os
            import {module} as driver

            def subject(text):
                if not text:
                    return text
                where = dict(host="localhost", port={postgres.port}, user="crib")
                where[{"dbname" if module == "psycopg" else "database"!r}] = "postgres"
                cursor = driver.connect(**where, password=os.environ["DB_PASSWORD"]).cursor()
                cursor.execute("select upper(%s), 2 ^ 10", [text])
                return list(cursor.fetchone())
        """
        crib.install(database_tool(runtime, package, code, postgres.port, reveal=["DB_PASSWORD"]))
        assert crib.answer("subject", {"text": "row"}) == ["ROW", 1024], package


@pytest.fixture
def redis_port(tmp_path):
    program = os.environ.get("TOOLCRIB_TEST_REDIS") or shutil.which("redis-server")
    if not program:
        pytest.skip("TOOLCRIB_TEST_REDIS does not name redis-server")
    port = free_port()

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    command = [program, "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as process:
        try:
            until(listening)
            yield port
        finally:
            process.kill()


def test_redis(crib, runtime, redis_port):
    code = f"""
        import asyncio, redis, redis.asyncio

        async def read():
            async with redis.asyncio.Redis("localhost", {redis_port}) as client:
                return (await client.get("key")).decode()

        def subject(text):
            if not text:
                return text
            client = redis.Redis("localhost", {redis_port})
            done = client.pipeline().set("key", text).incr("count").execute()
            return [*done, client.strlen("key"), asyncio.run(read())]
    """
    crib.install(database_tool(runtime, "redis", code, redis_port))
    assert crib.answer("subject", {"text": "kept"}) == [True, 1, 4, "kept"]
