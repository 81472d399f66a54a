"""Python's `socket`, `ssl` and asyncio on a `tcp` grant."""

import runpy
from pathlib import Path

import pytest
from harness.loopback import free_port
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
    # The checks fail a tool that uses sockets and has no `tcp` grant at all.
    permissions.setdefault("tcp", [f"127.0.0.1:{free_port()}"])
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
