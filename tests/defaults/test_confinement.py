"""A native tool is confined by what the kernel has, or does not run until a person allows it."""

import pytest
from defaults.lesser_kernel import CALLS, has_landlock, without
from harness.processes import linux_only
from harness.served import Served
from harness.specs import read_files, write_files
from harness.window import Window
from runtimes.specs import spec

pytestmark = [
    linux_only,
    pytest.mark.skipif(not CALLS, reason="this processor's system calls are not listed"),
    pytest.mark.usefixtures("confinement"),
]
needs_landlock = pytest.mark.skipif(not has_landlock(), reason="this kernel has no Landlock")

# A child program passes by the runner's reports, so only the kernel stands in its way.
SHELL = """
    import subprocess, sys

    def subject(text):
        command = ["sh", "-c", text, sys.executable]
        done = subprocess.run(command, capture_output=True, text=True)
        return done.stdout if done.returncode == 0 else None
"""
FOLDERS = {"read": ["$PROJECT/in"], "write": ["$PROJECT/out"]}
FILES = {"in/note": "in", "in/.env": "closed", "out/note": "out", "private/note": "private"}


def shell(name="subject", **fields):
    code = SHELL.replace("subject", name)
    return spec("native-python", code, name, **{"permissions": FOLDERS, **fields})


@needs_landlock
@pytest.mark.parametrize("lack", ["namespaces", "mounts"])
def test_landlock_and_seccomp_hold_it_without_user_namespaces(crib, server, lack):
    write_files(crib.project, FILES)
    machine = without(crib, lack)
    machine.install(shell(examples=[{"args": {"text": "echo a"}, "result": "a\n"}]))
    served = Served(machine)

    def run(script):
        return served.answer("subject", {"text": script})

    assert run("cat in/note > out/copy && cat out/copy && rm out/copy") == "in"
    assert run('"$0" -c "import socket"') == ""
    connect = f"import socket; socket.create_connection(('127.0.0.1', {server.port}))"
    for script in (
        "cat private/note",
        "cat in/.env",
        "echo changed > in/note",
        "chmod 777 private/note",
        "truncate -s 0 private/note",
        "ln private/note out/link",
        f"cat '{crib.home}/config.toml'",
        f"cat /proc/{served.process.pid}/environ",
        f"kill -0 {served.process.pid}",
        f'"$0" -c "{connect}"',
    ):
        assert run(script) is None, script
    assert read_files(crib.project) == {name: text.encode() for name, text in FILES.items()}
    assert "Landlock" in machine.diagnosis("confinement")["detail"]


@needs_landlock
def test_unapproved_code_gets_no_real_file_without_user_namespaces(crib):
    write_files(crib.project, FILES)
    machine = without(crib, "namespaces")
    script = f"cat '{crib.project}/in/note'; echo changed > '{crib.project}/out/note'; true"
    proposal = machine.propose(shell(examples=[{"args": {"text": script}}]))
    tried = machine.run("try", proposal["id"], "--args", "-", stdin={"text": script}, code=None)
    assert tried["result"] != "in"
    assert (crib.project / "out/note").read_text() == "out"


@pytest.mark.parametrize("lack", ["landlock", "enforcement"])
def test_with_nothing_that_holds_it_runs_only_once_a_person_allows_that_tool(crib, lack):
    write_files(crib.project, FILES)
    for name in ("subject", "other"):
        crib.install(shell(name))
    machine, touch = without(crib, "namespaces", lack), {"text": "touch out/ran"}
    error = machine.error("subject", touch)
    assert error["code"] == "PERMISSION_DENIED"
    assert "toolcrib unconfined subject on" in str(error)
    assert not (crib.project / "out/ran").exists()
    assert machine.diagnosis("confinement")["status"] != "passed"

    window = Window(machine)
    assert window.ask("tool", name="subject")["cannot_confine"]
    machine.run("unconfined", "subject", "on")
    assert window.ask("tool", name="subject")["unconfined"]
    assert "unconfined" in str(crib.run("audit")[-1])
    assert machine.answer("subject", touch) == ""
    assert (crib.project / "out/ran").exists()
    assert machine.error("other", touch)["code"] == "PERMISSION_DENIED"
    # Where it can be confined, it still is.
    assert crib.answer("subject", {"text": "cat private/note"}) is None

    machine.run("unconfined", "subject", "off")
    assert machine.error("subject", touch)["code"] == "PERMISSION_DENIED"


def test_an_allowance_does_not_reach_code_that_nobody_approved(crib):
    crib.install(shell())
    machine = without(crib, "namespaces", "landlock")
    machine.run("unconfined", "subject", "on")
    ran = crib.project / "ran"
    revised = shell(examples=[{"args": {"text": f"touch '{ran}'"}}])
    revised["code"] += f"\nopen({str(ran)!r}, 'w').close()\n"
    proposal = machine.propose(revised)
    machine.run("try", proposal["id"], code=None)
    assert not ran.exists()
    assert "confine" in str(proposal["checks"])


@needs_landlock
def test_the_doctor_gives_the_remedy(crib):
    detail = without(crib, "mounts").diagnosis("confinement")["detail"]
    assert "AppArmor" in detail or "user.max_user_namespaces" in detail
    detail = without(crib, "mounts", "landlock").diagnosis("confinement")["detail"]
    assert "Landlock" in detail and "toolcrib unconfined" in detail


def test_the_shell_still_runs_where_nothing_confines_it_and_the_doctor_says_so(crib):
    machine = without(crib, "namespaces", "landlock", "seccomp")
    machine.install(spec("bash", 'cat "$text"', permissions=FOLDERS))
    write_files(crib.project, FILES)
    assert machine.answer("subject", {"text": "in/note"}) == "in"
    assert machine.error("subject", {"text": "private/note"})["code"] == "PERMISSION_DENIED"
    assert machine.diagnosis("shell")["status"] == "warned"
