"""Native code connects to a relay. What becomes of the real connection still decides the call."""

import socket
import struct

import pytest
from connections.tools import idle_unless_told
from control.calls import dry_run, start
from harness.loopback import free_port
from harness.waiting import until
from runtimes.tcp_servers import TcpServer

pytestmark = pytest.mark.usefixtures("confinement")

OPEN = 'exec 3<> "$0"'
SEND = 'printf hi > "$0"'
READ = 'cat < "$0"'


def child(script, address):
    """A tool that gives what `script` prints in bash, where `$0` is the address."""
    code = f"""
        import subprocess

        def subject(text):
            command = ["bash", "-c", {script!r}, "/dev/tcp/" + text.replace(":", "/")]
            return text and subprocess.check_output(command, text=True)
    """
    return idle_unless_told("native-python", code, permissions={"tcp": [address]})


def listen(server, connection):
    with connection.makefile("rb") as stream:
        server.heard.append(stream.read())


@pytest.fixture
def far():
    with TcpServer(listen) as server:
        server.socket.listen(512)
        yield server


@pytest.mark.parametrize("script", [OPEN, SEND, READ])
def test_a_server_that_is_down_fails_the_call_even_if_the_tool_does_not_notice(crib, script):
    address = f"127.0.0.1:{free_port()}"
    crib.install(child(script + " || true", address))
    error = crib.error("subject", {"text": address})
    assert error["code"] == "BACKEND_CONNECTION_FAILED"
    assert address in error["message"]


def test_the_tools_own_error_stands_and_a_warning_gives_the_cause(crib):
    address = f"127.0.0.1:{free_port()}"
    crib.install(child(READ, address))
    result = crib.run("call", "subject", "--args", "-", stdin={"text": address}, code=1)
    assert "non-zero exit status" in result["error"]["message"]
    assert any(address in warning for warning in result["warnings"])


def test_an_answer_that_the_server_breaks_off_does_not_read_as_whole(crib):
    def break_off(_server, connection):
        connection.recv(2)
        connection.sendall(b"half of it")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        connection.close()

    with TcpServer(break_off) as far:
        crib.install(child(OPEN + " && printf hi >&3 && cat <&3", far.host))
        assert "non-zero exit status" in crib.error("subject", {"text": far.host})["message"]


@pytest.mark.parametrize(
    ("script", "sent"),
    [
        (SEND, [b"hi"]),
        ('head -c 20000000 /dev/zero > "$0"', [bytes(20_000_000)]),
        (f"for _ in {{1..300}}; do {SEND}; done", [b"hi"] * 300),
    ],
    ids=["a word", "20 MB", "300 connections"],
)
def test_what_a_tool_sends_just_before_it_returns_arrives(crib, far, script, sent):
    crib.install(child(script, far.host))
    assert crib.answer("subject", {"text": far.host}) == ""
    until(lambda: len(far.heard) == len(sent))
    # Sizes come first, so that a cut is reported without a diff of 20 MB.
    assert [len(each) for each in far.heard] == [len(each) for each in sent]
    assert far.heard == sent


def test_a_tool_that_only_sends_is_still_stopped_and_asked_about(crib, far):
    crib.install(child(SEND, far.host))
    assert dry_run(crib, "subject", {"text": far.host})["stopped_before"]["address"] == far.host

    crib.run("ask", "subject", "on")
    denied = start(crib, "subject", {"text": far.host})
    denied.deny()
    assert (denied.result()["error"]["code"], far.heard) == ("PERMISSION_DENIED", [])

    allowed = start(crib, "subject", {"text": far.host})
    allowed.allow()
    assert allowed.result()["status"] == "success"
    assert until(lambda: far.heard) == [b"hi"]
