"""A keyring that is locked says so, hides nothing from the mask, and is asked again."""

import shutil
import socket
import struct
import subprocess
import tempfile
from pathlib import Path

import pytest
from harness.database import execute, holders
from harness.processes import linux_only
from harness.served import Served
from harness.specs import shout, tool
from harness.waiting import until

pytestmark = linux_only

VALUE = "made-up-value-0123456789"
PASSWORD, UNLOCK = b"made-up-password", 1
# It starts no service by itself, so it never reaches the user's own keyring.
BUS = """<busconfig><type>session</type><listen>{address}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


@pytest.fixture
def session(crib):
    """Where this library looks for a session bus. The path of a socket has to be short."""
    with tempfile.TemporaryDirectory() as folder:
        del crib.env["TOOLCRIB_KEYRING"]
        crib.env["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={folder}/bus"
        crib.env["XDG_RUNTIME_DIR"] = folder
        yield Path(folder)


class Keyring:
    """GNOME's keyring, on a bus of this test's own."""

    def __init__(self, crib, folder):
        self.folder = folder
        self.quietly = {"env": crib.env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        (folder / "bus.conf").write_text(BUS.format(address=crib.env["DBUS_SESSION_BUS_ADDRESS"]))
        command = ["dbus-daemon", "--nofork", f"--config-file={folder / 'bus.conf'}"]
        self.running = [subprocess.Popen(command, **self.quietly)]

    def send(self, *words):
        target = ["--dest=org.freedesktop.secrets", "/org/freedesktop/secrets"]
        command = ["dbus-send", "--session", "--print-reply", *target, *words]
        return subprocess.call(command, **self.quietly) == 0

    def start(self):
        until((self.folder / "bus").exists)
        command = ["gnome-keyring-daemon", "--foreground", "--components=secrets", "--unlock"]
        self.running.append(subprocess.Popen(command, stdin=subprocess.PIPE, **self.quietly))
        with self.running[-1].stdin as stdin:
            stdin.write(PASSWORD)
        until(lambda: self.send("org.freedesktop.DBus.Peer.Ping"))

    def stop(self):
        with self.running.pop() as process:
            process.kill()

    def lock(self):
        login = "array:objpath:/org/freedesktop/secrets/collection/login"
        assert self.send("org.freedesktop.Secret.Service.Lock", login)

    def unlock(self):
        """As a login does, since the other way is a dialog."""
        request = struct.pack(">III", 12 + len(PASSWORD), UNLOCK, len(PASSWORD)) + PASSWORD
        with socket.socket(socket.AF_UNIX) as control:
            control.connect(str(self.folder / "keyring/control"))
            control.sendall(b"\0" + request)
            assert control.recv(8, socket.MSG_WAITALL) == struct.pack(">II", 8, 0)


@pytest.fixture
def keyring(crib, session):
    if not all(map(shutil.which, ["dbus-daemon", "dbus-send", "gnome-keyring-daemon"])):
        pytest.skip("gnome-keyring is not installed")
    keyring = Keyring(crib, session)
    try:
        keyring.start()
        yield keyring
    finally:
        while keyring.running:
            keyring.stop()


def install_tools(crib, server):
    code = f"""
        import os, toolcrib

        def send():
            headers = {{"X-Token": os.environ["API_TOKEN"]}}
            return toolcrib.http.get("{server.route("/", "ok")}", headers=headers).text
    """
    permissions = {"net": [server.host], "secrets": {"API_TOKEN": [server.host]}}
    crib.install(tool(code, permissions=permissions))
    crib.install(shout())


def assert_fails_closed(crib, agent, server):
    assert "keyring" in str(agent.error("send"))
    assert server.requests == []
    assert "keyring" in crib.run("secret", "list")[0]["problem"]

    result = agent.call("shout", {"text": VALUE})
    assert result["status"] == "success" and "keyring" in str(result["warnings"])
    assert "keyring" in str(agent.error("propose_tool", shout(f"{VALUE!r}")))
    until(lambda: crib.run("audit")[-1]["subject"] == "shout")
    assert not crib.run("runs")[0]["recorded"]
    assert holders(crib, VALUE) == []


@pytest.mark.usefixtures("session")
def test_a_keyring_that_is_out_of_reach_fails_closed(crib, server):
    install_tools(crib, server)
    crib.run("secret", "set", "API_TOKEN", stdin=VALUE)
    execute(crib, "UPDATE secrets SET place = 'keyring'")
    (crib.home / "secrets.json").unlink()
    assert_fails_closed(crib, Served(crib), server)


@pytest.mark.parametrize(("lose", "regain"), [("lock", "unlock"), ("stop", "start")])
def test_a_running_server_asks_again(crib, server, keyring, lose, regain):
    install_tools(crib, server)
    assert crib.run("secret", "set", "API_TOKEN", stdin=VALUE)["kept_in"] == "keyring"
    getattr(keyring, lose)()
    agent = Served(crib)
    assert_fails_closed(crib, agent, server)

    getattr(keyring, regain)()
    until(lambda: agent.call("send")["status"] == "success")
    assert [request.headers["X-Token"] for request in server.requests] == [VALUE]
    assert agent.call("shout", {"text": "a"})["warnings"] == []
