"""An installed copy, named by TOOLCRIB_INSTALLED, with no checkout, build tools or warm cache."""

import os
import sys
from pathlib import Path

import pytest
from harness.agent import Agent
from harness.crib import Crib
from harness.evidence import check
from harness.specs import DIFFERENT, TEXT, edit, read_files, shout, tool, write_files
from harness.waiting import until

INSTALLED = os.environ.get("TOOLCRIB_INSTALLED")
# Windows's own programs, or those that a Mac app has when it is started from the Dock.
BARE_PATH = (
    str(Path(os.environ["SYSTEMROOT"], "System32"))
    if sys.platform == "win32"
    else "/usr/bin:/bin:/usr/sbin:/sbin"
)

pytestmark = pytest.mark.skipif(
    not INSTALLED, reason="set TOOLCRIB_INSTALLED to the path of an installed toolcrib"
)


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def crib(tmp_path, cache):
    crib = Crib(tmp_path, binary=Path(INSTALLED).resolve())
    crib.env.pop("TOOLCRIB_UV", None)
    crib.env |= {"PATH": BARE_PATH, "TOOLCRIB_CACHE": str(cache)}
    yield crib
    crib.close()


def test_the_demo_runs(crib):
    assert crib.run("demo")["steps"][-1]["outcome"]["ok"]


def test_it_brings_its_window_its_uv_and_its_interpreters(crib):
    assert crib.binary.with_stem("toolcrib-desktop").is_file()
    report = crib.run("doctor")
    assert check(report, "uv")["detail"] == str(crib.binary.with_stem("toolcrib-uv"))
    for runtime in ("python", "javascript", "bash", "hybrid"):
        assert check(report, runtime)["status"] == "passed"


@pytest.mark.anyio
async def test_the_loop_runs(crib):
    async with Agent(crib) as agent:
        proposal = await agent.propose(shout())
        async with agent.told_of_a_change():
            crib.run("approve", proposal["id"], "--digest", proposal["digest"])
        assert (await agent.use("shout", {"text": " a"}))["result"] == " A"

        edit(crib.skills / "shout/implementation.py", "text.upper()", DIFFERENT)
        (edited,) = until(lambda: crib.run("proposals", "--state", "pending"))
        crib.run("approve", edited["id"])
        assert (await agent.use("shout", {"text": " a"}))["result"] == "A"
        crib.run("rollback", "shout", "1.0.0")
        assert (await agent.use("shout", {"text": " a"}))["result"] == " A"


def test_a_tool_changes_only_its_folder_and_the_change_is_reverted(crib):
    code = """
        def stamp(path):
            with open(path, "w") as file:
                file.write("new")
    """
    old = {"out/a.txt": b"old", "out/.env": b"old", "private/a.txt": b"old"}
    write_files(crib.project, old)
    crib.install(tool(code, parameters={"path": TEXT}, permissions={"write": ["$PROJECT/out"]}))

    # Each path is written as this system writes it.
    for closed in ("private/a.txt", "out/../private/a.txt", "out/.ENV"):
        error = crib.error("stamp", {"path": str(crib.project / closed)})
        assert error["code"] == "PERMISSION_DENIED", closed
    crib.answer("stamp", {"path": str(crib.project / "out/a.txt")})
    assert read_files(crib.project) == old | {"out/a.txt": b"new"}
    crib.run("revert", crib.run("runs")[0]["id"])
    assert read_files(crib.project) == old


def test_a_backup_brings_its_tools_to_another_home(crib):
    crib.install(shout())
    crib.run("backup", "saved.zip")
    moved = crib.with_env(TOOLCRIB_HOME=str(crib.root / "moved"))
    moved.run("restore", "saved.zip")
    assert moved.answer("shout", {"text": "a"}) == "A"


def test_the_starter_pack_installs_with_its_packages(crib):
    crib.run("pack", "install", "starter")
    assert {"pdf-processor", "unit_convert"} <= {tool["name"] for tool in crib.run("list")}
