"""The library's folders as working copies."""

import contextlib
import os
import shutil
import time
from pathlib import Path

import pytest
from harness.evidence import failures
from harness.specs import DIFFERENT, SAME, edit, read_files, shout, skill_page, write_files
from harness.waiting import until
from harness.window import Window


@pytest.fixture
def source(crib):
    crib.install(shout())
    return crib.skills / "shout/implementation.py"


def watching(crib):
    """A window whose watcher has shown that it is at work."""
    window = Window(crib)
    write_files(crib.skills / "marker", {"SKILL.md": skill_page("marker")})
    (marker,) = until(window.pending)
    window.ask("reject", id=marker["id"], message="It has served.")
    return window


def test_an_edit_made_while_nothing_ran_is_noticed_by_its_content(crib, source):
    before = source.stat()
    source.touch()
    assert crib.run("proposals") == []
    source.write_text("def shout(text):\n\treturn    text.upper()\n")
    assert source.stat().st_size == before.st_size
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    (edited,) = until(Window(crib).pending)
    assert (edited["tool"], edited["revision"]) == ("shout", 1)


def test_a_save_by_rename_is_one_whole_revision(crib, source):
    window = watching(crib)
    text = shout(SAME)["code"]
    for name in (".implementation.py.swp", "implementation.py~", "implementation.py.tmp"):
        source.with_name(name).write_text(text[:20])
    temporary = source.with_name("implementation.py.tmp")
    temporary.write_text(text)
    temporary.replace(source)
    (edited,) = until(window.pending)
    review = crib.run("review", edited["id"])
    assert review["revision"] == 1
    changed = [(file["path"], file["text"]) for file in review["files"] if file["status"] != "same"]
    assert changed == [("implementation.py", text)]


def test_a_broken_edit_fails_and_putting_it_back_withdraws_it(crib, source):
    original = source.read_text()
    source.write_text("def shout(text:\n")
    (failed,) = crib.run("proposals", "--state", "failed")
    assert "implementation.py:" in failures(crib.run("review", failed["id"]))
    assert crib.answer("shout", {"text": "a"}) == "A"
    source.write_text(original)
    assert crib.run("proposals", "--state", "failed,pending") == []


def test_a_manifest_that_no_longer_parses_is_shown_as_a_failure(crib, source):
    source.with_name("tool.yaml").write_text("format: 1\nfunctions: [\n")
    (failed,) = crib.run("proposals", "--state", "failed")
    assert "tool.yaml" in failures(crib.run("review", failed["id"]))
    assert crib.answer("shout", {"text": "a"}) == "A"


def inotify_watches(process):
    """Zero on a system that does not list them."""
    watches = 0
    for descriptor in Path(f"/proc/{process.pid}/fdinfo").glob("*"):
        with contextlib.suppress(FileNotFoundError):
            watches += descriptor.read_text().count("inotify wd:")
    return watches


def test_installed_packages_are_neither_watched_nor_stored(crib, source):
    for top in (".venv", "node_modules"):
        write_files(source.parent / top, {f"{n % 50}/{n}.js": "" for n in range(5000)})
    window = watching(crib)
    # A watch on either folder would be a watch on each of the fifty in it.
    assert inotify_watches(window.process) < 50
    edit(source, "text.upper()", SAME)
    (edited,) = until(window.pending)
    assert len(crib.run("review", edited["id"])["files"]) == 4


@pytest.mark.parametrize("noticed", [False, True], ids=["unnoticed", "already proposed"])
def test_a_file_added_by_hand_outlives_another_versions_approval(crib, source, noticed):
    notes = source.with_name("notes.txt")
    notes.write_text("Mine.")
    if noticed:
        crib.run("proposals")
    crib.install(shout(DIFFERENT))
    assert DIFFERENT in source.read_text()
    assert notes.read_text() == "Mine."
    crib.run("rollback", "shout", "1.0.0")
    assert notes.read_text() == "Mine."


def test_an_edit_that_an_approval_overwrites_is_kept_and_pointed_to(crib, source):
    proposal = crib.propose(shout(DIFFERENT))
    source.write_text("# An afternoon's work.\n")
    done = crib.raw("approve", proposal["id"])
    assert DIFFERENT in source.read_text()
    assert b"# An afternoon's work.\n" in read_files(crib.home / "displaced").values()
    assert "displaced" in done.stdout + done.stderr
    assert "never approved" in crib.diagnosis("notices")["detail"]


def test_an_edit_joins_an_agents_waiting_revision(crib, source):
    waiting = crib.propose(shout(DIFFERENT))
    source.with_name("notes.txt").write_text("Mine.")
    files = {file["path"]: file["text"] for file in crib.run("review", waiting["id"])["files"]}
    assert files["notes.txt"] == "Mine."
    assert DIFFERENT in files["implementation.py"]


def test_a_rejected_edit_does_not_come_back(crib, source):
    edit(source, "text.upper()", SAME)
    (edited,) = crib.run("proposals")
    crib.run("reject", edited["id"], "-m", "No.")
    source.touch()
    assert crib.run("proposals") == []


def test_a_tool_outlives_its_folder(crib, source):
    shutil.rmtree(source.parent)
    assert crib.run("proposals") == []
    assert crib.answer("shout", {"text": "a"}) == "A"
    crib.install(shout(SAME))
    assert SAME in source.read_text()


def test_another_process_watches_once_the_first_has_gone(crib, source):
    first = watching(crib)
    second = Window(crib)
    first.process.kill()
    edit(source, "text.upper()", SAME)
    assert [proposal["tool"] for proposal in until(second.pending)] == ["shout"]


@pytest.mark.parametrize("is_back_at_once", [True, False])
def test_a_skills_folder_that_is_replaced_is_watched(crib, is_back_at_once):
    window = watching(crib)
    crib.skills.rename(crib.home / "old")
    if is_back_at_once:
        crib.skills.mkdir()
    else:
        # Long enough for the watcher to find it gone. Nothing shows when it has.
        time.sleep(1)
    for count, name in enumerate(["first", "second"], 1):
        write_files(crib.skills / name, {"SKILL.md": skill_page(name)})
        until(lambda count=count: len(window.pending()) == count)
