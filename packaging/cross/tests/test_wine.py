"""The Windows program under Wine: its paths, permissions, clients, backups and upstream servers.

`scripts/cross test` runs these. Wine shows Linux's root folder as the drive Z:.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest
from harness.crib import Crib
from harness.specs import TEXT, read_files, shout, tool, write_files
from harness.waiting import until

FILES = """
    import os

    def files(act, path, to=""):
        acts = {
            "read": lambda: open(path).read(),
            "write": lambda: open(path, "w").write("written"),
            "rename": lambda: os.rename(path, to),
        }
        return acts[act]() if act in acts else "no such act"
"""


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


def files(**permissions):
    parameters = {"act": TEXT, "path": TEXT, "to": {"type": "string"}}
    return tool(FILES, parameters=parameters, permissions=permissions)


def act(crib, act, path, to=""):
    return crib.call("files", {"act": act, "path": path, "to": to})


def denied(result):
    return result["status"] == "error" and result["error"]["code"] == "PERMISSION_DENIED"


@pytest.fixture
def crib(tmp_path):
    crib = Crib(tmp_path)
    yield crib
    crib.close()


@pytest.fixture(scope="module")
def fenced(tmp_path_factory):
    crib = Crib(tmp_path_factory.mktemp("fenced"))
    names = ["in/a.txt", "in/.env", "in/.ssh/work", "private/a.txt", "out/kept.txt"]
    write_files(crib.project, {name: f"text of {name}" for name in names})
    crib.install(files(read=["$PROJECT/in"], write=["$PROJECT/out"]))
    return crib


def test_doctor_runs_each_interpreter_and_shows_plain_paths(crib):
    checks = crib.run("doctor", code=None)["checks"]
    passed = {check["name"] for check in checks if check["status"] == "passed"}
    assert {"python", "javascript", "bash", "hybrid"} <= passed
    shown = crib.raw("doctor").stdout
    assert on_windows(crib.home) in shown
    assert "\\\\?\\" not in shown


def test_a_granted_file_is_read_in_each_spelling(fenced):
    full = on_windows(fenced.project / "in/a.txt")
    for path in (
        "in/a.txt",
        r"in\a.txt",
        r"in\A.TXT",
        full,
        full.replace("\\", "/"),
        "z" + full[1:],
    ):
        assert act(fenced, "read", path).get("result") == "text of in/a.txt", path


@pytest.mark.parametrize(
    "step",
    [
        ("read", r"private\a.txt"),
        ("read", r"in\..\private\a.txt"),
        ("read", r"in\.ENV"),
        ("read", r"in\.ssh\work"),
        ("read", r"in\C:\windows\win.ini"),
        ("write", r"in\a.txt"),
        ("write", r"out\..\new.txt"),
    ],
    ids=" ".join,
)
def test_nothing_else_is_touched(fenced, step):
    before = read_files(fenced.project)
    result = act(fenced, *step)
    assert denied(result), result
    assert read_files(fenced.project) == before


@pytest.mark.parametrize("name", ["NUL", "kept.txt:stream", "C:new", "new."])
def test_a_name_that_windows_does_not_allow_is_an_error(fenced, name):
    before = read_files(fenced.project)
    assert act(fenced, "write", f"out/{name}")["status"] == "error"
    assert read_files(fenced.project) == before


def test_a_write_is_applied_and_reverted(crib):
    write_files(crib.project, {"out/kept.txt": "old"})
    crib.install(files(write=["$PROJECT/out"]))
    assert act(crib, "write", r"out\KEPT.txt")["error"] is None
    assert read_files(crib.project) == {"out/kept.txt": b"written"}
    crib.run("revert", crib.run("runs")[0]["id"])
    assert read_files(crib.project) == {"out/kept.txt": b"old"}


def test_a_rename_may_change_only_the_case(crib):
    write_files(crib.project, {"out/kept.txt": "old"})
    crib.install(files(write=["$PROJECT/out"]))
    assert act(crib, "rename", "out/kept.txt", "out/Kept.txt")["error"] is None
    assert read_files(crib.project) == {"out/Kept.txt": b"old"}


def test_a_person_grants_a_folder_by_its_windows_path(crib):
    crib.install(files())
    extra = write_files(crib.root / "extra", {"a": "extra"})
    assert denied(act(crib, "read", on_windows(extra / "a")))
    crib.run("grant", "files", "--read", on_windows(extra))
    assert act(crib, "read", on_windows(extra / "a"))["result"] == "extra"


def test_the_library_stays_closed_in_another_case(crib):
    folder = on_windows(crib.root / "LIBRARY" / "new")
    crib.install(files(write=[folder]))
    assert denied(act(crib, "write", folder + r"\a"))
    assert not (crib.home / "new").exists()


def test_connect_writes_paths_that_a_client_can_use(crib):
    crib.run("connect", "claude-code", "--scope", "project")
    settings = crib.project / ".mcp.json"
    entry = json.loads(settings.read_text())["mcpServers"]["toolcrib"]
    assert entry["command"] == on_windows(os.environ["TOOLCRIB_WINDOWS_BIN"])
    assert entry["args"] == ["serve", "--home", on_windows(crib.home)]
    crib.run("disconnect", "claude-code", "--scope", "project")
    assert "toolcrib" not in settings.read_text()


def test_connect_finds_a_users_settings_in_appdata(crib):
    (outcome,) = crib.run("connect", "claude-desktop", "--dry-run")
    assert r"\AppData\Roaming\Claude" in outcome["detail"]


def test_a_backup_brings_its_tools_to_another_home(crib):
    crib.install(shout())
    crib.run("backup", "saved.zip")
    moved = Crib(crib.root / "moved")
    moved.run("restore", on_windows(crib.project / "saved.zip"))
    assert moved.answer("shout", {"text": "a"}) == "A"


def test_an_upstream_server_is_found_as_a_cmd_file(crib):
    far = Crib(crib.root / "far")
    far.install(shout())
    program = on_windows(os.environ["TOOLCRIB_WINDOWS_BIN"])
    folder = write_files(crib.root / "programs", {"launcher.cmd": f'@"{program}" %*\r\n'})
    variables = ["--env", f"PATH={on_windows(folder)}"]
    variables += ["--env", f"TOOLCRIB_CACHE={on_windows(crib.env['TOOLCRIB_CACHE'])}"]
    command = ["launcher", "serve", "--home", on_windows(far.home)]
    crib.run("approve", crib.run("upstream", "add", "far", *variables, "--", *command)["id"])
    assert crib.answer("far__shout", {"text": "a"})["result"] == "A"


def test_a_window_that_cannot_open_says_so(tmp_path):
    program = Path(os.environ["TOOLCRIB_WINDOWS_BIN"]).with_name("toolcrib-desktop.exe")
    log = tmp_path / "log"
    command = ["wine", program, "--home", on_windows(tmp_path / "home")]
    with log.open("w") as errors, subprocess.Popen(command, stderr=errors) as window:
        try:
            until(lambda: window.poll() is not None or "cannot open" in log.read_text())
        finally:
            window.kill()
    assert "Toolcrib cannot open its window: " in log.read_text()
