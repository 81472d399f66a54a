"""The home is for its owner alone, whoever made it."""

import os
import stat
import sys

import pytest
from harness.served import Served
from harness.specs import shout

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def modes(crib):
    return mode(crib.home), {mode(path) for path in crib.home.glob("library.db*")}


def test_a_folder_that_was_open_is_closed_at_the_first_start(crib):
    crib.home.chmod(0o777)
    # While a server runs, the database's log lies beside it.
    Served(crib).call("detect_gap", {"request": "something private"})
    assert (crib.home / "library.db-wal").exists()
    assert modes(crib) == (0o700, {0o600})
    assert crib.diagnosis("privacy")["status"] == "passed"


def test_modes_that_were_loosened_are_set_again(crib):
    Served(crib)
    crib.home.chmod(0o755)
    for path in crib.home.glob("library.db*"):
        path.chmod(0o666)
    crib.run("list")
    assert modes(crib) == (0o700, {0o600})


def test_a_backup_and_a_restored_home_are_private_too(crib):
    crib.install(shout())
    crib.run("backup", "saved.zip")
    assert mode(crib.project / "saved.zip") == 0o600
    crib.home = crib.root / "mounted"
    crib.home.mkdir(mode=0o777)
    crib.run("--home", crib.home, "restore", "saved.zip")
    assert modes(crib) == (0o700, {0o600})
