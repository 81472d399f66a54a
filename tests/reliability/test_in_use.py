"""One library under many processes, a long life, and backups taken meanwhile."""

import os
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness.crib import Crib
from harness.processes import megabytes
from harness.served import Served
from harness.specs import shout
from harness.waiting import until
from harness.window import Window
from reliability.numbered import assert_whole, numbered

CALLS = int(os.environ.get("TOOLCRIB_SOAK_CALLS", "3000"))


def held(served):
    """Megabytes of its own memory, and open files."""
    pid = served.process.pid
    return megabytes(pid, "RssAnon"), len(list(Path(f"/proc/{pid}/fd").iterdir()))


def test_eight_processes_change_one_library_at_once(crib):
    names = [f"which{letter}" for letter in "abcdefgh"]

    def work(name):
        for number in (1, 2):
            crib.install(numbered(number, name))
            assert crib.answer(name) == number
        crib.run("rollback", name, "1.0.0")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, names))
    assert [assert_whole(crib, name) for name in names] == [1] * 8


@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="needs /proc")
def test_memory_and_open_files_stay_flat(crib):
    crib.install(numbered(7))
    served, samples = Served(crib), []
    for _ in range(10):
        assert {served.answer("which") for _ in range(CALLS // 10)} == {7}
        samples.append(held(served))
    print("\nMB and open files after each tenth:", [(round(mb, 1), files) for mb, files in samples])
    (early_mb, early_files), (late_mb, late_files) = samples[3], samples[-1]
    assert late_mb < early_mb + 8
    assert late_files <= early_files + 6
    assert crib.run("stats")[0]["calls"] == CALLS


def test_a_backup_taken_amid_approvals_is_whole_in_another_home(crib):
    crib.install(numbered(0))
    done, backups = threading.Event(), []

    def keep_backing_up():
        while not done.wait(0.2):
            backups.append(crib.root / f"{len(backups)}.zip")
            crib.run("backup", backups[-1])

    with ThreadPoolExecutor() as pool:
        backing_up = pool.submit(keep_backing_up)
        try:
            for number in range(1, 5):
                crib.install(numbered(number))
        finally:
            done.set()
        backing_up.result()
    numbers = []
    for backup in backups[:: len(backups) // 4 + 1]:
        other = Crib(crib.root / backup.stem)
        other.run("restore", backup)
        numbers.append(assert_whole(other))
    assert numbers and numbers == sorted(numbers)


def test_a_restore_reaches_a_running_server_and_keeps_what_it_replaced(crib):
    crib.install(numbered(1))
    crib.run("secret", "set", "API_TOKEN", stdin="made-up-value")
    crib.run("backup", "saved.zip")
    with zipfile.ZipFile(crib.project / "saved.zip") as saved:
        assert not any(b"made-up-value" in saved.read(name) for name in saved.namelist())
    crib.install(numbered(2))
    served = Served(crib)
    assert served.answer("which") == 2
    crib.run("restore", "saved.zip")
    until(lambda: served.answer("which") == 1)
    assert assert_whole(crib) == 1
    assert crib.run("proposals", "--state", "pending") == []
    [aside] = crib.home.glob("before-restore-*")
    assert crib.run("--home", aside, "call", "which")["result"] == 2


def test_a_backup_mends_a_damaged_library(crib):
    crib.install(numbered(1))
    crib.run("backup", "saved.zip")
    for path in crib.home.glob("library.db*"):
        path.write_bytes(b"not a database" * 1000)
    assert "restore" in crib.run("list", code=1)["error"]["hint"]
    crib.run("restore", "saved.zip")
    assert assert_whole(crib) == 1


@pytest.mark.parametrize("files", [None, {"notes.txt": "hello"}, {"library.db": "x" * 5000}])
def test_what_is_not_a_backup_is_refused_and_changes_nothing(crib, files):
    crib.install(numbered(1))
    (crib.project / "wrong.zip").write_text("not a zip")
    if files:
        with zipfile.ZipFile(crib.project / "wrong.zip", "w") as wrong:
            wrong.writestr(*next(iter(files.items())))
    assert "wrong.zip" in crib.run("restore", "wrong.zip", code=1)["error"]["message"]
    assert assert_whole(crib) == 1
    assert not list(crib.home.glob("before-restore-*"))


def test_a_restore_keeps_the_homes_own_secrets(crib):
    crib.run("secret", "set", "OLD", stdin="the first value")
    crib.run("backup", "new folder/")
    [saved] = (crib.project / "new folder").iterdir()
    assert "already" in crib.run("backup", saved, code=1)["error"]["message"]
    crib.run("secret", "remove", "OLD")
    crib.run("secret", "set", "NEW", stdin="the second value")
    crib.run("restore", saved)
    assert [(one["name"], one["kept_in"]) for one in crib.run("secret", "list")] == [
        ("NEW", "file")
    ]


def test_an_emptied_database_is_not_taken_for_a_new_one(crib):
    crib.install(numbered(1))
    crib.run("backup", "saved.zip")
    for file in crib.home.glob("library.db*"):
        file.write_bytes(b"")
    assert "damaged" in crib.run("list", code=1)["error"]["message"]
    crib.run("restore", "saved.zip")
    assert assert_whole(crib) == 1


def test_reading_the_home_as_files_loses_no_later_write(crib):
    crib.install(shout())
    window = Window(crib)
    window.ask("add_knowledge_files", collection="notes", paths=[str(crib.home)], tags=[])
    # A process that finds no lock on the database takes itself for the last, and deletes the log.
    crib.run("list")
    window.ask("set_enabled", name="shout", enabled=False)
    assert crib.call("shout", {"text": "a"})["status"] == "error"
