"""The host cannot see inside a TCP connection, so a person's say comes before it opens."""

import pytest
from connections.tools import both_pythons, idle_unless_told, said
from control.calls import dry_run, newest_run, start
from harness.evidence import failures
from runtimes.tcp_servers import TcpServer, shout

CLIENT = """
    import socket

    def subject(text):
        if not text:
            return text
        host, _, port = text.partition(":")
        with socket.create_connection((host, int(port))) as connection:
            connection.sendall(b"hi")
            return connection.recv(2, socket.MSG_WAITALL).decode()
"""
# A child program's sockets do not pass through Python.
CHILD = """
    import subprocess

    def subject(text):
        script = 'exec 3<> "/dev/tcp/${0/://}" && printf hi >&3 && head -c 2 <&3'
        return text and subprocess.check_output(["bash", "-c", script, text], text=True)
"""
CLIENTS = pytest.mark.parametrize(
    ("runtime", "code"),
    [("python", CLIENT), ("native-python", CLIENT), ("native-python", CHILD)],
    indirect=["runtime"],
    ids=["python", "native", "native child"],
)


def note_and_shout(server, connection):
    server.heard.append("a connection")
    shout(server, connection)


@pytest.fixture
def far():
    with TcpServer(note_and_shout) as server:
        yield server


def client(runtime, far, code=CLIENT):
    return idle_unless_told(runtime, code, permissions={"tcp": [far.host]})


def test_the_review_says_that_it_cannot_see_inside(crib, far):
    crib.run("config", "set", "policy", "auto-safe")
    proposal = crib.propose(client("python", far))
    assert proposal["state"] == "pending"
    [caution] = [each for each in crib.run("review", proposal["id"])["cautions"] if "see" in each]
    assert far.host in caution
    assert caution in " ".join(crib.raw("review", proposal["id"]).stdout.split())


@CLIENTS
def test_unapproved_code_opens_no_connection(crib, runtime, code, far):
    connecting = {"examples": [{"args": {"text": far.host}, "result": "HI"}]}
    proposal = crib.propose(client(runtime, far, code) | connecting, code=1)
    assert failures(proposal)
    tried = crib.run("try", proposal["id"], "--args", "-", stdin={"text": far.host}, code=1)
    assert (tried["status"], far.heard) == ("error", [])


@CLIENTS
def test_only_the_granted_port_is_reached_and_that_is_listed(crib, runtime, code, far):
    crib.install(client(runtime, far, code))
    assert crib.answer("subject", {"text": far.host}) == "HI"
    effects = newest_run(crib, "subject")["effects"]
    assert [each["address"] for each in effects if each["kind"] == "connect"] == [far.host]
    with TcpServer(note_and_shout) as other:
        error = crib.error("subject", {"text": other.host})
        assert other.heard == []
    if code == CLIENT:
        assert error["code"] == "PERMISSION_DENIED"
        assert "tcp" in said(error) and other.host in said(error)


@CLIENTS
def test_a_dry_run_stops_before_the_connection(crib, runtime, code, far):
    crib.install(client(runtime, far, code))
    dry = dry_run(crib, "subject", {"text": far.host})
    assert (dry["status"], dry["result"], far.heard) == ("partial", None, [])
    stop = dry["stopped_before"]
    assert (stop["kind"], stop["address"]) == ("connect", far.host)


@CLIENTS
def test_a_marked_tool_waits_before_the_connection(crib, runtime, code, far):
    crib.install(client(runtime, far, code))
    crib.run("ask", "subject", "on")
    denied = start(crib, "subject", {"text": far.host})
    assert [each["address"] for each in denied.held()["effects"]] == [far.host]
    denied.deny()
    assert (denied.result()["error"]["code"], far.heard) == ("PERMISSION_DENIED", [])

    allowed = start(crib, "subject", {"text": far.host})
    allowed.allow()
    assert (allowed.result()["result"], far.heard) == ("HI", ["a connection"])


@both_pythons
def test_a_new_version_is_not_replayed_against_the_server(crib, runtime, far):
    crib.install(client(runtime, far))
    crib.answer("subject", {"text": far.host})
    proposal = crib.propose(client(runtime, far, CLIENT.replace('b"hi"', 'b"ho"')))
    assert crib.run("review", proposal["id"])["changes"]["not_comparable"]
    assert far.heard == ["a connection"]
