"""A keyring that is locked says so, hides nothing from the mask, and is asked again."""

import shutil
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
# It starts no service by itself, so it never reaches the user's own keyring.
BUS = """<busconfig><type>session</type><listen>{address}</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


@pytest.fixture
def socket(crib):
    """Where this library looks for a session bus. The path of a socket has to be short."""
    with tempfile.TemporaryDirectory() as folder:
        del crib.env["TOOLCRIB_KEYRING"]
        crib.env["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={folder}/bus"
        crib.env["XDG_RUNTIME_DIR"] = folder
        yield Path(folder, "bus")


@pytest.fixture
def start_keyring(crib, socket):
    """Starts a keyring of this test's own, in place of the one before."""
    if not all(map(shutil.which, ["dbus-daemon", "dbus-send", "gnome-keyring-daemon"])):
        pytest.skip("gnome-keyring is not installed")
    config = crib.root / "bus.conf"
    config.write_text(BUS.format(address=crib.env["DBUS_SESSION_BUS_ADDRESS"]))
    quiet = {"env": crib.env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    running = [subprocess.Popen(["dbus-daemon", "--nofork", f"--config-file={config}"], **quiet)]

    def answers():
        ping = ["--dest=org.freedesktop.secrets", "/", "org.freedesktop.DBus.Peer.Ping"]
        return subprocess.call(["dbus-send", "--session", "--print-reply", *ping], **quiet) == 0

    def end_all_but(count):
        while len(running) > count:
            with running.pop() as process:
                process.kill()

    def start(locked):
        end_all_but(1)
        command = ["gnome-keyring-daemon", "--foreground", "--components=secrets"]
        unlock = [] if locked else ["--unlock"]
        running.append(subprocess.Popen(command + unlock, stdin=subprocess.PIPE, **quiet))
        running[-1].stdin.write(b"" if locked else b"made-up-password")
        running[-1].stdin.close()
        until(answers)

    until(socket.exists)
    yield start
    end_all_but(0)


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


@pytest.mark.usefixtures("socket")
def test_a_keyring_that_is_out_of_reach_fails_closed(crib, server):
    install_tools(crib, server)
    crib.run("secret", "set", "API_TOKEN", stdin=VALUE)
    execute(
        crib, "UPDATE notes SET value = replace(value, 'file', 'keyring') WHERE key = 'secrets'"
    )
    (crib.home / "secrets.json").unlink()
    assert_fails_closed(crib, Served(crib), server)


def test_a_running_server_asks_again_once_it_is_unlocked(crib, server, start_keyring):
    start_keyring(locked=False)
    install_tools(crib, server)
    assert crib.run("secret", "set", "API_TOKEN", stdin=VALUE)["kept_in"] == "keyring"
    start_keyring(locked=True)
    agent = Served(crib)
    assert_fails_closed(crib, agent, server)

    start_keyring(locked=False)
    until(lambda: agent.call("send")["status"] == "success")
    assert [request.headers["X-Token"] for request in server.requests] == [VALUE]
    assert agent.call("shout", {"text": "a"})["warnings"] == []
