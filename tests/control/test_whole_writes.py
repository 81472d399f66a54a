"""A call's changes to files are applied when it succeeds, and otherwise not at all."""

import os
import signal

import pytest
from control.calls import flattened, newest_run, start
from control.scripts import CODE_RUNTIMES, code, script, scripted
from defaults.lesser_kernel import without
from effects.tools import brief
from harness.database import holders
from harness.processes import linux_only
from harness.served import Served
from harness.specs import read_files, write_files
from harness.trees import tree
from harness.waiting import until
from harness.window import Window

OLD = {"ledger.txt": "old", "log.txt": "one", "draft.txt": "draft", "junk/a.tmp": "junk"}
NEW = {"ledger.txt": b"rewritten", "log.txt": b"one two", "out/final.txt": b"draft"}
CHORES = [
    ("write", "ledger.txt", "rewritten"),
    ("append", "log.txt", " two"),
    ("mkdir", "out"),
    ("rename", "draft.txt", "out/final.txt"),
    ("remove_folder", "junk"),
]


@pytest.fixture
def old(crib):
    return tree(write_files(crib.project, OLD))


def is_tidy(crib):
    """Whether nothing of an unfinished call is left in the home."""
    return not any("rewritten" in str(content) for content in tree(crib.home / "changes").values())


def test_a_call_sees_its_writes_and_nobody_else_does_until_it_succeeds(crib, runtime, old, pause):
    looks = [("read", "ledger.txt"), ("read", "log.txt"), ("read", "out/final.txt"), ("list", ".")]
    call = start(crib, *script(runtime, *CHORES, pause.step, *looks))
    pause.reached()
    assert tree(crib.project) == old
    assert crib.answer(*script("python", ("read", "ledger.txt"))) == "old"
    pause.release()
    assert call.result()["result"] == "rewritten" + "one two" + "draft" + "ledger.txt log.txt out"
    assert read_files(crib.project) == NEW
    assert not (crib.project / "junk").exists()


def test_a_failure_leaves_the_old_files_and_names_them(crib, runtime, old):
    result = crib.call(*script(runtime, *CHORES, ("fail",)))
    assert result["error"]["code"] == "GAVE_UP"
    assert tree(crib.project) == old and is_tidy(crib)
    assert any("ledger.txt" in warning for warning in result["warnings"])
    assert flattened(newest_run(crib, runtime)["effects"]) == []


def test_a_timeout_leaves_the_old_files(crib, runtime, old, pause):
    crib.install(scripted(runtime, "hasty", limits={"timeout_s": 2}))
    result = crib.call("hasty", script(runtime, *CHORES, pause.step)[1])
    pause.reached()
    assert result["error"]["code"] == "TIMEOUT"
    assert tree(crib.project) == old and is_tidy(crib)
    # A workflow's step is cut off before it can say what it wrote.
    if runtime != "workflow":
        assert any("ledger.txt" in warning for warning in result["warnings"])


def test_a_cancelled_call_leaves_the_old_files(crib, runtime, old, pause):
    served = Served(crib)
    reply = served.begin(*script(runtime, *CHORES, pause.step))
    pause.reached()
    served.notify("notifications/cancelled", requestId=reply.id)
    until(lambda: [run for run in crib.run("runs") if run["state"] == "stopped"])
    pause.release()
    until(lambda: is_tidy(crib))
    assert tree(crib.project) == old


@pytest.mark.parametrize("way", ["window", "interrupt"])
def test_a_person_stops_a_call_and_has_the_old_files(crib, old, pause, way):
    call = start(crib, *script("python", *CHORES, pause.step))
    pause.reached()
    if way == "window":
        window = Window(crib)
        [run] = until(lambda: window.ask("runs", state="running", limit=9))
        window.ask("control_run", id=run["id"], control="stop")
    else:
        call.process.send_signal(signal.SIGINT)
    assert call.result()["error"]["code"] == "CANCELLED"
    assert tree(crib.project) == old


def test_a_killed_process_leaves_the_old_files(crib, runtime, old, pause):
    call = start(crib, *script(runtime, *CHORES, pause.step))
    pause.reached()
    call.kill()
    assert tree(crib.project) == old
    crib.run("list")
    assert tree(crib.project) == old and is_tidy(crib)


def test_a_result_that_breaks_its_schema_is_a_failure(crib, old):
    crib.install(scripted("python", "strict", returns={"type": "string", "maxLength": 3}))
    args = script("python", *CHORES, ("read", "ledger.txt"))[1]
    assert crib.error("strict", args)["code"] == "VALIDATION_FAILED"
    assert tree(crib.project) == old


def test_a_result_with_a_warning_is_a_success(crib, old):
    text = code("python", *CHORES) + "\ntoolcrib.warn('Mind the gap.')"
    assert crib.call("python", {"text": text})["status"] == "partial"
    assert read_files(crib.project) == NEW


@pytest.mark.parametrize("inner", CODE_RUNTIMES)
@pytest.mark.parametrize("runtime", CODE_RUNTIMES, indirect=True)
def test_a_tool_and_those_that_it_calls_share_one_set_of_changes(crib, runtime, inner, request):
    if inner == "native":
        request.getfixturevalue("confinement")
    before = tree(write_files(crib.project, {"a": "0", "mine": "", "theirs": ""}))
    served = Served(crib)
    called = [("list", "."), ("append", "a", "2"), ("write", "b", "new"), ("remove", "theirs")]
    steps = [
        ("append", "a", "1"),
        ("remove", "mine"),
        ("call", *script(inner, *called)),
        ("append", "a", "3"),
        *[("read", "a"), ("read", "b"), ("list", ".")],
    ]
    assert served.error(*script(runtime, *steps, ("fail",)))["code"] == "GAVE_UP"
    assert tree(crib.project) == before
    assert served.answer(*script(runtime, *steps)) == "a theirs" + "0123" + "new" + "a b"
    assert read_files(crib.project) == {"a": b"0123", "b": b"new"}

    # The caller goes on without what a failed call wrote.
    spoiler = script(inner, ("append", "a", "!"), ("remove", "b"), ("write", "c", "!"), ("fail",))
    steps = [("append", "a", "4"), ("catch", "call", *spoiler), ("read", "a")]
    assert served.call(*script(runtime, *steps))["result"] == "caught01234"
    assert read_files(crib.project) == {"a": b"01234", "b": b"new"}


def test_a_called_tool_sees_no_write_outside_its_own_grants(crib):
    crib.run("revoke", "javascript", "--write", "$PROJECT")
    peek = script("javascript", ("read", "note"))
    error = crib.error(*script("python", ("write", "note", "private"), ("call", *peek)))
    assert error["code"] == "PERMISSION_DENIED"


def test_a_workflows_later_step_sees_and_can_lose_what_an_earlier_one_wrote(crib, old):
    args = {"text": code("python", *CHORES), "then": code("javascript", ("fail",))}
    assert crib.error("workflow", args)["code"] == "GAVE_UP"
    assert tree(crib.project) == old
    args["then"] = code("javascript", ("read", "ledger.txt"))
    assert crib.answer("workflow", args) == "rewritten"
    assert read_files(crib.project) == NEW


def test_an_undo_step_sees_the_writes_and_what_it_writes_elsewhere_stays(crib, old):
    args = {
        "text": code("python", ("write", "ledger.txt", "rewritten")),
        "then": code("javascript", ("fail",)),
        "undo": "Path('undone.txt').write_text(Path('ledger.txt').read_text())\n"
        "os.remove('ledger.txt')",
    }
    assert crib.error("workflow", args)["details"]["undo"] == [{"step": "first", "undone": True}]
    files = read_files(crib.project)
    assert (files["ledger.txt"], files["undone.txt"]) == (b"old", b"rewritten")


def test_a_closed_file_is_copied_nowhere(crib, runtime):
    write_files(crib.project, {"app/.env": "KEY=made-up-4711", "app/main.txt": "old"})
    crib.answer(*script(runtime, ("write", "app/main.txt", "new")))
    assert holders(crib, "made-up-4711") == []
    assert (crib.project / "app/.env").read_text() == "KEY=made-up-4711"


@pytest.mark.usefixtures("confinement")
def test_what_a_native_tools_programs_write_is_staged_too(crib, old):
    text = "assert not os.system('echo new > ledger.txt; rm -r junk')\n" + code("native", ("fail",))
    assert crib.error("native", {"text": text})["code"] == "GAVE_UP"
    assert tree(crib.project) == old


@linux_only
@pytest.mark.usefixtures("confinement")
def test_the_review_says_when_a_native_tool_cannot_be_staged(crib):
    def cautions(machine, spec):
        return set(machine.run("review", machine.propose(spec)["id"])["cautions"])

    plain = scripted("native", "plain")
    staged = cautions(crib, plain)
    assert not any("stag" in caution for caution in staged)
    with_database = plain | {"code": "import sqlite3\n" + plain["code"]}
    assert any("SQLite" in caution for caution in cautions(crib, with_database) - staged)
    machine = without(crib, "namespaces")
    assert any("fail" in caution for caution in cautions(machine, plain) - staged)


def test_a_database_is_written_at_once_and_listed(crib):
    text = "import sqlite3\nsqlite3.connect('a.db').executescript('CREATE TABLE rows (a)')"
    crib.answer("python", {"text": text})
    before = os.path.getsize(crib.project / "a.db")
    text = text.replace("rows", "more") + "\n" + code("python", ("write", "a.txt", ""), ("fail",))
    assert crib.error("python", {"text": text})["code"] == "GAVE_UP"
    assert os.listdir(crib.project) == ["a.db"] and os.path.getsize(crib.project / "a.db") > before
    assert "change a.db" in brief(newest_run(crib, "python")["effects"])
