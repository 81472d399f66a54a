"""A person puts back what a call changed."""

import os

import pytest
from control.calls import audited, newest_run
from control.scripts import script
from effects.tools import brief
from harness.database import execute, holders
from harness.specs import read_files, write_files
from harness.trees import tree
from harness.window import Window

OLD = {"ledger.txt": "the old figures", "log.txt": "one", "draft.txt": "", "junk/a.tmp": "junk"}
CHORES = [
    ("write", "ledger.txt", "new"),
    ("append", "log.txt", " two"),
    ("mkdir", "out"),
    ("write", "out/made.txt", "new"),
    ("rename", "draft.txt", "final.txt"),
    ("remove_folder", "junk"),
]


@pytest.fixture
def old(crib):
    return tree(write_files(crib.project, OLD))


def perform(crib, runtime, *steps):
    """The run's id."""
    crib.answer(*script(runtime, *steps))
    return newest_run(crib, runtime)["id"]


def test_all_of_a_calls_changes_are_put_back_once(crib, runtime, old):
    run = perform(crib, runtime, *CHORES)
    assert crib.run("runs", run)["revert"] == "available"
    write_files(crib.project, {"unrelated.txt": "stays"})
    reverted = crib.run("revert", run)
    (crib.project / "unrelated.txt").unlink()
    assert tree(crib.project) == old
    assert any(path.endswith("ledger.txt") for path in reverted["files"])
    assert (reverted["changed_since"], reverted["irreversible"]) == ([], [])
    assert crib.run("runs", run)["revert"] == "reverted"
    assert crib.refusal("revert", run)["code"] == "WRONG_STATE"
    [entry] = audited(crib, "revert")
    assert entry["actor"].startswith("person:")


@pytest.mark.parametrize(
    "name", ["ledger.txt", "log.txt", "out/made.txt", "draft.txt", "junk/a.tmp"]
)
def test_a_file_that_changed_since_is_named_and_nothing_is_put_back(crib, old, name):
    run = perform(crib, "python", *CHORES)
    now = tree(write_files(crib.project, {name: "NEW"}))
    error = crib.refusal("revert", run)
    assert error["code"] == "WRONG_STATE" and name.partition("/")[0] in error["message"]
    assert "final.txt" not in error["message"]
    assert tree(crib.project) == now


def test_a_folder_that_the_call_made_stays_for_what_others_put_there(crib, old):
    before, run = read_files(crib.project), perform(crib, "python", *CHORES)
    write_files(crib.project, {"out/added.txt": "a person's"})
    crib.run("revert", run)
    assert read_files(crib.project) == before | {"out/added.txt": b"a person's"}


def test_calls_are_reverted_from_the_newest_back(crib, old):
    first = perform(crib, "python", *CHORES)
    second = perform(crib, "bash", ("append", "ledger.txt", "er"), ("remove", "out/made.txt"))
    assert crib.refusal("revert", first)["code"] == "WRONG_STATE"
    crib.run("revert", second)
    crib.run("revert", first)
    assert tree(crib.project) == old


def test_it_says_what_cannot_be_taken_back(crib, old, server):
    url = server.route("/pay")
    inner = script("javascript", ("post", url, "10"))
    steps = [("get", url), ("call", *inner), ("set_state", "paid", "yes"), *CHORES]
    run = perform(crib, "python", *steps)
    preview = Window(crib).ask("preview_revert", run=run)
    assert sorted(brief(preview["irreversible"])) == [f"request POST {url}", "state paid"]
    assert tree(crib.project) != old
    assert f"POST {url}" in crib.raw("revert", run).stdout
    assert tree(crib.project) == old


def test_a_database_is_not_put_back_and_that_is_said(crib):
    text = "import sqlite3\nsqlite3.connect('a.db').executescript('CREATE TABLE rows (a)')"
    crib.answer("python", {"text": text})
    crib.answer("python", {"text": text.replace("rows", "more") + "\nPath('a.txt').touch()"})
    database = read_files(crib.project)["a.db"]
    reverted = crib.run("revert", newest_run(crib, "python")["id"])
    assert "a.db" in str(reverted["irreversible"])
    assert read_files(crib.project) == {"a.db": database}


def test_it_works_from_any_folder_and_from_the_window(crib, old):
    crib.run("revert", perform(crib, "python", *CHORES), cwd=crib.user)
    assert (tree(crib.project), tree(crib.user)) == (old, {})
    Window(crib).ask("revert", run=perform(crib, "python", *CHORES))
    assert tree(crib.project) == old


def test_a_run_with_nothing_to_put_back_is_refused(crib, old):
    run = perform(crib, "python", ("read", "log.txt"))
    assert crib.run("runs", run)["revert"] is None
    assert crib.refusal("revert", run)["code"] == "WRONG_STATE"
    assert crib.refusal("revert", run + 99)["code"] == "NOT_FOUND"


def test_a_call_that_replaces_more_than_is_kept_succeeds_and_cannot_be_reverted(crib):
    (crib.project / "huge").touch()
    os.truncate(crib.project / "huge", 257 << 20)
    run = perform(crib, "python", ("remove", "huge"))
    assert (crib.run("runs", run)["revert"], tree(crib.project)) == ("too_large", {})
    assert "256 MB" in str(crib.refusal("revert", run))
    assert sum(path.stat().st_size for path in (crib.home / "changes").rglob("*")) < 1 << 20


def test_the_oldest_content_makes_room_for_the_newest(crib):
    runs = []
    for _ in range(5):
        (crib.project / "large").touch()
        os.truncate(crib.project / "large", 250 << 20)
        runs.append(perform(crib, "python", ("remove", "large")))
    assert [crib.run("runs", run)["revert"] for run in runs] == ["not_kept"] + ["available"] * 4


@pytest.mark.parametrize("way", ["recording off", "erase", "retention"])
def test_old_content_goes_with_the_runs_details(crib, old, way):
    run = perform(crib, "bash", *CHORES)
    assert any(name.startswith("changes/") for name in holders(crib, OLD["ledger.txt"]))
    if way == "retention":
        execute(crib, "UPDATE runs SET started_at = started_at - 3 * 86400 * 1000")
        crib.run("config", "set", "retention_days", 1)
    else:
        crib.run(*{"erase": ["erase", "bash"]}.get(way, ["recording", "bash", "off"]))
    crib.refusal("revert", run)
    assert not any(name.startswith("changes/") for name in holders(crib, OLD["ledger.txt"]))


def test_with_recording_off_writes_are_whole_and_nothing_is_kept(crib, old):
    crib.run("recording", "python", "off")
    crib.error(*script("python", *CHORES, ("fail",)))
    assert tree(crib.project) == old
    run = perform(crib, "python", *CHORES)
    assert crib.refusal("revert", run)["code"] == "WRONG_STATE"
    assert holders(crib, OLD["ledger.txt"]) == []
