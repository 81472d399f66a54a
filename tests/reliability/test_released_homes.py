"""Each folder in `homes` is what a release wrote, with its database as SQL. Never edit one."""

import shutil
import zipfile
from pathlib import Path

import pytest
from harness.crib import Crib
from harness.database import execute
from harness.specs import read_files
from reliability.numbered import assert_whole, numbered

HOMES = sorted(Path(__file__).with_name("homes").iterdir())


def set_up_home(crib, folder):
    shutil.copytree(folder, crib.home, dirs_exist_ok=True)
    execute(crib, (crib.home / "library.sql").read_text("utf-8"))


def restore_backup(crib, folder):
    """Every release's backup is a zip of these parts of its home."""
    old = Crib(crib.root / "old")
    set_up_home(old, folder)
    with zipfile.ZipFile(crib.project / "saved.zip", "w") as backup:
        for name, content in read_files(old.home).items():
            if name.split("/")[0] in ("library.db", "config.toml", "skills", "profiles"):
                backup.writestr(name, content)
    crib.run("restore", "saved.zip")


@pytest.fixture(params=[set_up_home, restore_backup], ids=["home", "backup"])
def bring(request):
    return request.param


@pytest.fixture(params=HOMES, ids=lambda folder: folder.name)
def released(request, crib, bring):
    bring(crib, request.param)
    # Its runs would otherwise expire as the calendar moves on.
    crib.run("config", "set", "retention_days", 36500)
    return crib


def test_it_opens_whole(released):
    crib = released
    assert assert_whole(crib) == 2
    assert [version["version"] for version in crib.run("history", "which")] == ["1.0.1", "1.0.0"]
    states = {proposal["tool"]: proposal["state"] for proposal in crib.run("proposals")}
    assert states["waiting"] == "pending"
    assert states["idea"] == "needs_code"
    assert crib.answer("tally") == 3
    assert crib.run("stats", "which")[0]["calls"] >= 2
    assert [run["tool"] for run in crib.run("runs")].count("tally") >= 3
    assert "Tuesdays" in str(crib.run("knowledge", "search", "team", "releases"))
    assert "photo" in str(crib.run("gaps"))
    assert "What is the tally?" in str(crib.run("conversations"))
    assert "Count again." in str(crib.run("tasks"))
    assert crib.run("--profile", "narrow", "call", "tally", code=1)["status"] == "error"
    assert [token["name"] for token in crib.run("token", "list")] == ["laptop"]


def test_work_goes_on_in_it(released):
    crib = released
    [waiting] = crib.run("proposals", "--state", "pending")
    crib.run("approve", waiting["id"], "--digest", waiting["digest"])
    assert crib.answer("waiting") == 5
    crib.run("rollback", "which", "1.0.0")
    assert assert_whole(crib) == 1
    crib.install(numbered(3))
    assert assert_whole(crib) == 3
