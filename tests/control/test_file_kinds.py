"""Modes, links, folders and large files keep working, wherever the home is, and are reverted."""

import filecmp
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from control.calls import newest_run
from control.scripts import CODE_RUNTIMES, script
from harness.processes import linux_only
from harness.specs import read_files, write_files
from harness.trees import tree

each_runtime = pytest.mark.parametrize("runtime", CODE_RUNTIMES, indirect=True)


@pytest.fixture(params=["same disk", "other disk"])
def crib(crib, request):
    """With the home on another file system, no staged file can be moved into place."""
    if request.param == "same disk":
        yield crib
        return
    if not os.path.isdir("/dev/shm") or os.stat("/dev/shm").st_dev == crib.root.stat().st_dev:
        pytest.skip("there is no second file system")
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        crib.home = shutil.copytree(crib.home, Path(folder) / "library")
        crib.env["TOOLCRIB_HOME"] = str(crib.home)
        yield crib
        crib.close()


def revert(crib, name):
    crib.run("revert", newest_run(crib, name)["id"])


@each_runtime
def test_modes_and_links_stay(crib, runtime):
    project = write_files(crib.project, dict.fromkeys(("run", "private", "real", "in/a"), "old"))
    for name, mode in {"run": 0o755, "private": 0o600, "in": 0o750}.items():
        (project / name).chmod(mode)
    for name, target in {"link": "real", "door": "in", "spare": "run"}.items():
        (project / name).symlink_to(target)
    before = tree(project)
    steps = [
        *(("write", name, "new") for name in ("run", "link", "door/a")),
        ("append", "private", "er"),
        ("remove", "spare"),
        *[("read", "real"), ("read", "in/a")],
    ]
    assert crib.answer(*script(runtime, *steps)) == "newnew"
    contents = {"run": b"new", "real": b"new", "in/a": b"new", "private": b"older"}
    wanted = before | {name: (content, before[name][1]) for name, content in contents.items()}
    del wanted["spare"]
    assert tree(project) == wanted
    revert(crib, runtime)
    assert tree(project) == before


@each_runtime
def test_a_new_file_has_the_mode_that_any_program_would_give(crib, runtime):
    crib.answer(*script(runtime, ("mkdir", "folder"), ("write", "folder/file", "x")))
    assert tree(crib.project) == tree(write_files(crib.root / "plain", {"folder/file": "x"}))


@each_runtime
def test_hard_links_stay_joined(crib, runtime):
    first, second = write_files(crib.project, {"first": "old"}) / "first", crib.project / "second"
    second.hardlink_to(first)
    crib.answer(*script(runtime, ("write", "first", "new")))
    assert second.read_text() == "new" and first.samefile(second)
    revert(crib, runtime)
    assert second.read_text() == "old" and first.samefile(second)


@linux_only
@pytest.mark.parametrize("runtime", ["python", "native"], indirect=True)
def test_extended_attributes_and_the_owner_stay(crib, runtime):
    path = write_files(crib.project, {"a": "old"}) / "a"
    try:
        os.setxattr(path, "user.label", b"red")
    except OSError:
        pytest.skip("this disk has no extended attributes")
    if os.getuid() == 0 and runtime == "python":
        os.chown(path, 1234, 1234)

    def labels():
        attributes = {name: os.getxattr(path, name) for name in os.listxattr(path)}
        return attributes, path.stat().st_uid, path.stat().st_gid

    before = labels()
    crib.answer(*script(runtime, ("write", "a", "new")))
    assert (path.read_text(), labels()) == ("new", before)
    revert(crib, runtime)
    assert (path.read_text(), labels()) == ("old", before)


@pytest.mark.parametrize("runtime", ["python", "javascript", "bash"])
def test_a_folder_is_renamed_with_all_that_it_holds(crib, runtime):
    write_files(crib.project, {"logs/a": "a", "logs/old/b": "b", "logs/old/c": "c"})
    before = tree(crib.project)
    steps = [
        ("append", "logs/a", "!"),
        ("rename", "logs", "archive"),
        ("remove", "archive/old/c"),
        ("mkdir", "logs"),
        ("write", "logs/a", "fresh"),
        *[("read", "archive/a"), ("read", "archive/old/b"), ("list", "logs")],
    ]
    assert crib.answer(*script(runtime, *steps)) == "a!" + "b" + "a"
    wanted = {"archive/a": b"a!", "archive/old/b": b"b", "logs/a": b"fresh"}
    assert read_files(crib.project) == wanted
    revert(crib, runtime)
    assert tree(crib.project) == before


@pytest.mark.parametrize("runtime", ["python", "native"], indirect=True)
def test_a_large_file_is_changed_in_its_middle(crib, runtime):
    path, original = crib.project / "large", crib.root / "original"
    original.write_bytes(os.urandom(1 << 20) * 70)
    shutil.copy(original, path)
    text = "with open('large', 'r+b') as file: file.seek(66 << 20); file.write(b'changed')"
    crib.answer(runtime, {"text": text})
    wanted = bytearray(original.read_bytes())
    wanted[66 << 20 : (66 << 20) + 7] = b"changed"
    is_as_wanted = path.read_bytes() == wanted
    assert is_as_wanted
    revert(crib, runtime)
    assert filecmp.cmp(path, original, shallow=False)


@pytest.mark.parametrize("runtime", ["python", "native"], indirect=True)
def test_a_grant_of_one_file_or_of_a_folder_to_come_works(crib, runtime):
    write_files(crib.project, {"notes.md": "old"})
    crib.run("revoke", runtime, "--write", "$PROJECT")
    crib.run("grant", runtime, "--write", "$PROJECT/notes.md", "--write", "$PROJECT/out")
    steps = [("write", "notes.md", "new"), ("write", "out/a", "new")]
    crib.error(*script(runtime, *steps, ("fail",)))
    assert read_files(crib.project) == {"notes.md": b"old"}
    crib.answer(*script(runtime, *steps))
    assert read_files(crib.project) == {"notes.md": b"new", "out/a": b"new"}
