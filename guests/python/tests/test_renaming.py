"""A rename that the kernel refuses with EXDEV is finished by the runner."""

import os

import pytest

# Refuses what an overlay does: to rename a folder, or anything into another mount.
OVERLAY = """
import errno, os, pathlib, sys

def overlay(event, args):
    if event == "os.rename":
        source, target = (os.path.abspath(os.fsdecode(name)) for name in args[:2])
        if source.endswith("/busy"):
            raise OSError(errno.EBUSY, "busy")
        if os.path.isdir(source) or ("/mount/" in source) != ("/mount/" in target):
            raise OSError(errno.EXDEV, "cross-device")

sys.addaudithook(overlay)

def tool():
    try:
        {}
    except OSError as error:
        return [errno.errorcode[error.errno], error.filename, error.filename2]
"""


def tree(folder):
    return {
        str(path.relative_to(folder)): (path.lstat().st_mode, path.is_file() and path.read_text())
        for path in folder.rglob("*")
    }


@pytest.fixture
def old(host):
    folder = host.scratch / "old"
    (folder / "deep/empty").mkdir(parents=True)
    (folder / "deep/note").write_text("kept")
    (folder / "deep").chmod(0o750)
    (folder / "link").symlink_to("deep/note")
    (host.scratch / "mount").mkdir()
    return folder


@pytest.mark.parametrize(
    ("statement", "target"),
    [
        ("os.rename('old', 'new')", "new"),
        ("os.mkdir('new'); os.replace(b'old/', b'new')", "new"),
        ("pathlib.Path('old').rename('mount/new')", "mount/new"),
    ],
)
def test_a_folder_arrives_whole(host, old, statement, target):
    before = tree(old)
    assert host.call(OVERLAY.format(statement)) == {"ok": None}
    assert tree(host.scratch / target) == before
    assert not old.exists()


def test_a_file_replaces_one_in_another_mount(host, old):
    (host.scratch / "mount/note").write_text("replaced")
    assert host.call(OVERLAY.format("os.replace('old/deep/note', 'mount/note')")) == {"ok": None}
    assert os.listdir(host.scratch / "mount") == ["note"]
    assert (host.scratch / "mount/note").read_text() == "kept"
    assert not (old / "deep/note").exists()


@pytest.mark.parametrize(
    ("target", "code"),
    [("full", "ENOTEMPTY"), ("full/file", "ENOTDIR"), ("old/deep/in", "EINVAL"), ("new", "EBUSY")],
)
def test_a_rename_that_fails_changes_nothing(host, old, target, code):
    (host.scratch / "full").mkdir()
    (host.scratch / "full/file").touch()
    (old / "deep/busy").touch()
    before = tree(host.scratch)
    outcome = host.call(OVERLAY.format(f"os.rename('old', {target!r})"))
    assert outcome == {"ok": [code, "old", target]}
    assert tree(host.scratch) == before
