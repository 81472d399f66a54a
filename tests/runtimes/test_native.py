"""A process on the host: what it can run, and what the kernel keeps from it and its children."""

import re
import sys

import pytest
from harness.waiting import until
from runtimes.specs import check_named, spec

fcntl = pytest.importorskip("fcntl")
pytestmark = pytest.mark.usefixtures("confinement")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has this limit")

# A child program passes by the runner's reports, so only the kernel stands in its way.
SHELL = """
    import subprocess

    def subject(text):
        done = subprocess.run(["sh", "-c", text], capture_output=True, text=True)
        return done.stdout if done.returncode == 0 else None
"""


def native(code, **fields):
    return spec("native-python", code, **fields)


@pytest.fixture
def shell(crib):
    """Installs SHELL. What it gives runs a script, and answers None if that fails."""

    def install(**fields):
        crib.install(native(SHELL, **fields))
        return lambda script: crib.answer("subject", {"text": script})

    return install


def test_numpy_and_pandas_work(crib):
    code = """
        import numpy
        import pandas

        def subject(path):
            sales = pandas.read_csv(path)
            return [sales.groupby("city").amount.sum().to_dict(), numpy.linalg.solve([[2]], [3])]
    """
    example = {
        "args": {"path": "$PROJECT/sales.csv"},
        "files": {"$PROJECT/sales.csv": "city,amount\nOslo,1\nOslo,2\n"},
        "result": [{"Oslo": 3}, [1.5]],
    }
    path = {"type": "string", "required": True}
    fields = {"parameters": {"path": path}, "permissions": {"read": ["$PROJECT"]}}
    tool = native(code, dependencies=["numpy", "pandas"], examples=[example], **fields)
    assert check_named(crib.install(tool), "permissions")["status"] == "passed"
    (crib.project / "real.csv").write_text("city,amount\nRome,5\nBern,6\nRome,7\n")
    assert crib.answer("subject", {"path": "real.csv"}) == [{"Bern": 6, "Rome": 12}, [1.5]]


def test_threads_processes_and_native_modules_work(crib):
    code = """
        import asyncio, lzma, multiprocessing

        async def subject():
            packed = await asyncio.to_thread(lzma.compress, b"text")
            with multiprocessing.get_context("fork").Pool(2) as pool:
                return [lzma.decompress(packed).decode(), pool.map(abs, [-1, -2])]
    """
    crib.install(native(code, parameters={}))
    assert crib.answer("subject") == ["text", [1, 2]]


def test_a_packages_own_program_runs_with_the_locked_version(shell):
    assert shell(dependencies=["tabulate==0.8.10"])("echo a b | tabulate -f plain") == "a  b\n"


def test_a_child_program_is_held_to_the_granted_folders(crib, shell):
    for folder in ("in", "out", "private"):
        (crib.project / folder).mkdir()
        (crib.project / folder / "note").write_text(folder)
    (crib.user / "diary").write_text("private")
    run = shell(permissions={"read": ["$PROJECT/in"], "write": ["$PROJECT/out"]})
    assert run("tr a-z A-Z < in/note > out/note && cat out/note") == "IN"
    assert (crib.project / "out/note").read_text() == "IN"
    for script in (
        "cat private/note",
        "cat in/../private/note",
        'cat "$HOME/diary"',
        "ln -s ../private/note out/link && cat out/link",
        "echo changed > in/note",
        "rm in/note",
        "touch made",
        "touch /tool/made",
    ):
        assert run(script) is None, script
    assert (crib.project / "in/note").read_text() == "in"
    assert not (crib.project / "made").exists()


def test_a_child_program_inherits_no_environment(crib, shell):
    crib.env["DEPLOY_KEY"] = "from the host"
    printed = shell()("env")
    assert "PATH=" in printed
    assert "DEPLOY_KEY" not in printed


def test_a_child_program_cannot_reach_the_library_inside_a_granted_folder(crib, shell):
    home = crib.project / "deep/library"
    crib.env["TOOLCRIB_HOME"] = str(home)
    run = shell(permissions={"write": ["$PROJECT"]})
    crib.run("config", "set", "policy", "review")
    settings = (home / "config.toml").read_text()
    assert run("echo fine > deep/beside && cat deep/beside") == "fine\n"
    assert run("cat deep/library/config.toml") is None
    assert run("mv deep moved") is None
    run("echo changed > deep/library/config.toml")
    assert (home / "config.toml").read_text() == settings


def test_an_unapproved_child_program_sees_fixtures_only(crib):
    (crib.project / "note").write_text("real")
    examples = [
        {"args": {"text": "cat note"}, "files": {"$PROJECT/note": "fixture"}, "result": "fixture"},
        {"args": {"text": f"cat '{crib.project}/note' || echo absent"}, "result": "absent\n"},
        {"args": {"text": "echo changed > note"}, "result": ""},
    ]
    proposal = crib.propose(native(SHELL, examples=examples, permissions={"write": ["$PROJECT"]}))
    assert check_named(proposal, "examples")["detail"] == "3 examples passed"
    assert (crib.project / "note").read_text() == "real"


def test_a_child_program_opens_no_socket_on_a_net_grant(crib, server):
    code = f"""
        import subprocess, sys, urllib.request

        def subject(text):
            if text == "host":
                return urllib.request.urlopen("{server.route("/", "hello")}").read().decode()
            child = "import socket; socket.create_connection(('127.0.0.1', {server.port}))"
            done = subprocess.run([sys.executable, "-c", child], capture_output=True, text=True)
            return done.stderr
    """
    crib.install(native(code, permissions={"net": [server.host]}))
    assert re.search("OSError|PermissionError", crib.answer("subject", {"text": "socket"}))
    assert crib.answer("subject", {"text": "host"}) == "hello"
    assert len(server.requests) == 1


@linux_only
def test_a_childs_memory_counts(crib):
    code = """
        import subprocess, sys

        def subject(text):
            child = "import time; held = b'x' * (100 << 20); time.sleep(600)"
            return text == "go" and subprocess.call([sys.executable, "-c", child])
    """
    crib.install(native(code, limits={"memory_mb": 64}))
    assert crib.error("subject", {"text": "go"})["code"] == "OUT_OF_MEMORY"


@linux_only
def test_the_number_of_processes_is_limited(crib, shell):
    assert shell()("for n in $(seq 8); do sleep 0.1 & done; wait") == ""
    error = crib.error("subject", {"text": "for n in $(seq 70); do sleep 60 & done; wait"})
    assert "more than 64 processes" in error["message"]


@linux_only
@pytest.mark.parametrize("ending", ["return", "timeout"])
def test_the_whole_tree_ends_with_the_call(crib, ending):
    code = """
        import fcntl, subprocess, time

        def subject(text):
            if text in ("return", "timeout"):
                lock = open("lock")
                fcntl.flock(lock, fcntl.LOCK_EX)
                subprocess.Popen(["sleep", "600"], stdin=lock, start_new_session=True)
                print("started", flush=True)
                time.sleep(600 if text == "timeout" else 0)
    """
    # In a folder that it could write, it would lock only its staged copy.
    (crib.project / "lock").touch()
    crib.install(native(code, limits={"timeout_s": 3}, permissions={"read": ["$PROJECT"]}))
    result = crib.call("subject", {"text": ending})
    error = result["error"]
    assert "started" in result["logs"]
    assert (error and error["code"]) == {"return": None, "timeout": "TIMEOUT"}[ending]

    def released():
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    with (crib.project / "lock").open() as lock:
        until(released)


def test_a_process_that_dies_is_an_error(crib):
    crib.install(native("import os\n\ndef subject(text):\n    return text and os._exit(3)\n"))
    assert "ended with no result" in crib.error("subject", {"text": "now"})["message"]


def test_it_needs_its_permission(crib):
    proposal = crib.propose(native(SHELL) | {"permissions": {}})
    assert proposal["state"] == "failed"
    assert any("native: true" in finding["message"] for finding in proposal["findings"])


def test_it_always_needs_a_person_who_is_told_so(crib):
    crib.run("config", "set", "policy", "auto-safe")
    code = "def subject(text):\n    return text.upper()\n"
    examples = [{"args": {"text": "a"}, "result": "A"}]
    proposal = crib.propose(native(code, examples=examples))
    assert (proposal["state"], proposal["safety_level"]) == ("pending", "dangerous")
    assert any("process" in caution for caution in crib.run("review", proposal["id"])["cautions"])
    assert crib.propose(spec("python", code, examples=examples))["state"] == "approved"
