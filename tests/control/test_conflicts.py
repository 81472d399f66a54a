"""A file that someone else changes during a call is not written over."""

import os
import threading

import pytest
from control.calls import start
from control.scripts import CODE_RUNTIMES, code, script
from harness.crib import PATIENCE
from harness.served import Served
from harness.specs import read_files, write_files
from harness.trees import tree
from runtimes.specs import spec


def same_size_and_time(project):
    before = (project / "a").stat()
    (project / "a").write_text("OLD")
    os.utime(project / "a", ns=(before.st_atime_ns, before.st_mtime_ns))


def edit(name):
    return lambda project: write_files(project, {name: "a person's"})


# What the tool does, and what a person does meanwhile.
CLASHES = {
    "both write": (("write", "a", "new"), edit("a")),
    "an edit that keeps size and time": (("write", "a", "new"), same_size_and_time),
    "write and delete": (("write", "a", "new"), lambda project: (project / "a").unlink()),
    "delete and write": (("remove", "a"), edit("a")),
    "both create": (("write", "b", "new"), edit("b")),
    "rename and create": (("rename", "a", "b"), edit("b")),
    "a new file in a deleted folder": (("remove_folder", "folder"), edit("folder/added")),
}
CASES = [
    *(("python", clash) for clash in CLASHES),
    *(("native", clash) for clash in CLASHES),
    *((runtime, "both write") for runtime in ("javascript", "bash", "workflow")),
]


@pytest.mark.parametrize(("runtime", "clash"), CASES, indirect=["runtime"])
def test_a_clash_fails_the_call_and_nothing_is_written(crib, runtime, clash, pause):
    step, meddle = CLASHES[clash]
    write_files(crib.project, {"a": "old", "folder/inside": "old", "other": "old"})
    call = start(crib, *script(runtime, ("write", "other", "new"), step, pause.step))
    pause.reached()
    meddle(crib.project)
    theirs = tree(crib.project)
    pause.release()
    error = call.result()["error"]
    assert error["code"] == "FILE_CONFLICT"
    assert "other" not in error["message"].replace("another", "")
    assert tree(crib.project) == theirs


@pytest.mark.parametrize("runtime", CODE_RUNTIMES, indirect=True)
def test_an_edit_between_the_read_and_the_write_is_not_lost(crib, runtime, pause):
    write_files(crib.project, {"count.txt": "1"})
    steps = [("read", "count.txt"), pause.step, ("write", "count.txt", "2")]
    call = start(crib, *script(runtime, *steps))
    pause.reached()
    write_files(crib.project, {"count.txt": "10"})
    pause.release()
    error = call.result()["error"]
    assert error["code"] == "FILE_CONFLICT" and "count.txt" in error["message"]
    assert read_files(crib.project) == {"count.txt": b"10"}


@pytest.mark.parametrize("runtime", CODE_RUNTIMES, indirect=True)
def test_other_files_may_change_meanwhile(crib, runtime, pause):
    write_files(crib.project, {"input": "old", "output": "old"})
    steps = [("read", "input"), ("mkdir", "out"), ("write", "out/mine", "new"), pause.step]
    call = start(crib, *script(runtime, *steps, ("write", "output", "new")))
    pause.reached()
    write_files(crib.project, {"input": "edited", "out/theirs": "added"})
    pause.release()
    assert call.result()["status"] == "success"
    wanted = {"input": b"edited", "output": b"new", "out/mine": b"new", "out/theirs": b"added"}
    assert read_files(crib.project) == wanted


@pytest.mark.parametrize("runtime", ["python", "javascript", "bash"])
def test_an_append_goes_after_what_others_added(crib, runtime, pause):
    write_files(crib.project, {"log": "first "})
    call = start(crib, *script(runtime, ("append", "log", "third"), pause.step))
    pause.reached()
    with (crib.project / "log").open("a") as log:
        log.write("second ")
    pause.release()
    assert call.result()["status"] == "success"
    assert (crib.project / "log").read_text() == "first second third"


def test_no_append_is_lost_among_calls_of_two_servers(crib):
    servers, runtimes = [Served(crib), Served(crib)], ["python", "javascript", "bash"]
    replies = [
        servers[n % 2].begin(*script(runtimes[n % 3], ("append", "log", f"{n} ")))
        for n in range(30)
    ]
    assert [servers[0].finish(reply)["error"] for reply in replies] == [None] * 30
    assert sorted(map(int, (crib.project / "log").read_text().split())) == list(range(30))


def test_of_calls_that_rewrite_one_file_each_counts_or_is_told(crib):
    write_files(crib.project, {"count": "0"})
    text = "Path('count').write_text(str(int(Path('count').read_text()) + 1))"
    servers = [Served(crib), Served(crib)]
    replies = [servers[n % 2].begin("python", {"text": text}) for n in range(30)]
    errors = [servers[0].finish(reply)["error"] for reply in replies]
    assert {error["code"] for error in errors if error} <= {"FILE_CONFLICT"}
    assert int((crib.project / "count").read_text()) == errors.count(None) > 0


def test_a_folder_that_became_a_link_leads_no_write_out_of_the_grant(crib, pause):
    write_files(crib.project, {"out/old": ""})
    (outside := crib.root / "outside").mkdir()
    call = start(crib, "python", {"text": code("python", ("write", "out/new", "x"), pause.step)})
    pause.reached()
    (crib.project / "out").rename(crib.project / "moved")
    (crib.project / "out").symlink_to(outside)
    pause.release()
    assert call.result()["status"] == "error"
    assert tree(outside) == {}


def test_parallel_steps_of_a_workflow_lose_no_update(crib, server):
    both_have_read = threading.Barrier(2, timeout=PATIENCE / 3)
    url = server.route("/meet", lambda _: str(both_have_read.wait()))
    write_files(crib.project, {"count": "0"})
    text = code("python", ("read", "count"), ("get", url), ("write", "count", "1"))
    steps = [{"id": name, "tool": "python", "args": {"text": text}} for name in ("one", "two")]
    crib.install(spec("workflow", {"steps": steps}, "both", permissions={"tools": ["python"]}))
    assert crib.error("both")["code"] == "FILE_CONFLICT"
    assert read_files(crib.project) == {"count": b"0"}
