"""Folders in which a tool may make new files, and change none."""

import pytest
from control.scripts import CODE_RUNTIMES, script
from harness.served import Served
from harness.specs import read_files, write_files
from harness.trees import tree

each_runtime = pytest.mark.parametrize("runtime", CODE_RUNTIMES, indirect=True)
OLD = {"out/old.txt": "private", "out/past/deep.txt": "deep", "beside.txt": "beside"}


def only_create(crib, name, *options):
    write_files(crib.project, OLD)
    crib.run("revoke", name, "--write", "$PROJECT")
    crib.run("grant", name, "--create", "$PROJECT/out", *options)


@each_runtime
def test_a_call_makes_new_files_and_may_change_its_own(crib, runtime):
    only_create(crib, runtime)
    steps = [
        ("mkdir", "out/new"),
        ("write", "out/new/draft", "one"),
        ("append", "out/new/draft", " two"),
        ("rename", "out/new/draft", "out/report.txt"),
        ("write", "out/spare", "x"),
        ("remove", "out/spare"),
        ("read", "out/report.txt"),
    ]
    before = read_files(crib.project)
    assert crib.answer(*script(runtime, *steps)) == "one two"
    assert read_files(crib.project) == before | {"out/report.txt": b"one two"}

    # For the next call, that is an old file.
    crib.error(*script(runtime, ("write", "out/report.txt", "again")))
    assert (crib.project / "out/report.txt").read_text() == "one two"


@each_runtime
def test_nothing_that_was_there_is_read_changed_or_deleted(crib, runtime):
    only_create(crib, runtime)
    (crib.project / "out/link").symlink_to("old.txt")
    before, served = tree(crib.project), Served(crib)
    for steps in [
        [("read", "out/old.txt")],
        [("write", "out/old.txt", "x")],
        [("write", "out/link", "x")],
        [("append", "out/old.txt", "x")],
        [("remove", "out/old.txt")],
        [("remove_folder", "out/past")],
        [("rename", "out/old.txt", "out/new.txt")],
        [("rename", "out/past", "out/moved")],
        [("write", "out/mine", "x"), ("rename", "out/mine", "out/old.txt")],
        [("write", "elsewhere.txt", "x")],
    ]:
        result = served.call(*script(runtime, *steps))
        assert result["status"] == "error" and "private" not in str(result), steps
        # A native tool sees an empty folder, and so gets the kernel's errors.
        assert runtime == "native" or result["error"]["code"] == "PERMISSION_DENIED", steps
        assert tree(crib.project) == before, steps


@each_runtime
def test_with_read_as_well_old_files_can_be_read_and_still_not_changed(crib, runtime):
    only_create(crib, runtime, "--read", "$PROJECT")
    steps = [("read", "out/old.txt"), ("write", "out/past/new.txt", "x")]
    assert crib.answer(*script(runtime, *steps)) == "private"
    before = tree(crib.project)
    assert "out/past/new.txt" in before
    for step in [("append", "out/old.txt", "x"), ("remove", "out/old.txt")]:
        assert crib.error(*script(runtime, step))["code"] == "PERMISSION_DENIED"
    assert tree(crib.project) == before


@each_runtime
def test_the_names_that_are_taken_can_be_listed(crib, runtime):
    only_create(crib, runtime)
    listed = crib.answer(*script(runtime, ("list", "out")))
    assert listed == ("" if runtime == "native" else "old.txt past")


def test_a_file_that_appears_meanwhile_is_not_replaced(crib, pause):
    only_create(crib, "python")
    served = Served(crib)
    reply = served.begin(*script("python", ("write", "out/new.txt", "the tool's"), pause.step))
    pause.reached()
    write_files(crib.project, {"out/new.txt": "a person's"})
    pause.release()
    assert served.finish(reply)["error"]["code"] == "FILE_CONFLICT"
    assert (crib.project / "out/new.txt").read_text() == "a person's"


def test_revoking_it_holds_from_the_next_call(crib):
    only_create(crib, "python")
    crib.run("revoke", "python", "--create", "$PROJECT/out")
    assert crib.error(*script("python", ("write", "out/a", "x")))["code"] == "PERMISSION_DENIED"
