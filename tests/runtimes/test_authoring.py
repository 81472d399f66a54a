"""The commands for those who write tools by hand: `new`, `dev`, `bench` and `doctor`."""

import json
import shutil
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

from harness.crib import PATIENCE, REPOSITORY
from harness.evidence import complaints
from runtimes.specs import LANGUAGES, check_named, probe_spec


def test_new_writes_a_tool_that_passes_cleanly(crib, runtime):
    folder = Path(crib.run("new", "count_words", "--runtime", runtime)["path"])
    assert complaints(crib.run("test", folder)) == []
    crib.install(folder)
    assert crib.answer("count_words", {"text": "a b"}) == 2


def test_new_writes_a_workflow_on_a_starter_tool(crib):
    crib.install(REPOSITORY / "skills/starter/unit-convert")
    folder = crib.run("new", "distances", "--runtime", "workflow")["path"]
    assert complaints(crib.run("test", folder)) == []


def test_new_does_not_overwrite(crib):
    code = crib.project / crib.run("new", "mine")["path"] / "implementation.py"
    code.write_text("# Mine.\n")
    crib.run("new", "mine", code=1)
    assert code.read_text() == "# Mine.\n"


def test_dev_checks_on_each_save(crib):
    folder = crib.project / crib.run("new", "count_words")["path"]
    process, lines = crib.start("--json", "dev", folder), SimpleQueue()
    Thread(target=lambda: [lines.put(line) for line in process.stdout], daemon=True).start()

    def wait_for(state):
        while (checked := json.loads(lines.get(timeout=PATIENCE / 3)))["state"] != state:
            pass
        return checked

    wait_for("pending")
    code = folder / "implementation.py"
    good = code.read_text()
    code.write_text(good.replace("text.split()", "text"))
    while "expected 3, got 14" not in check_named(wait_for("failed"), "examples")["detail"]:
        pass
    code.write_text(good)
    wait_for("pending")
    process.kill()
    assert crib.run("proposals") == []


def test_bench_gives_ordered_figures(crib, runtime):
    crib.install(probe_spec(runtime, examples=[{"args": {"action": "echo"}}]))
    figures = crib.run("bench", "probe", "--runs", 5)
    assert figures["runs"] == 5
    assert 0 < figures["min"] <= figures["median"] <= figures["p95"] <= figures["p99"]
    assert figures["min"] <= figures["mean"] <= figures["max"]
    assert figures["memory"] > 0


def test_bench_does_not_time_a_failing_call(crib):
    crib.install(probe_spec("javascript"))
    refusal = crib.run("bench", "probe", "--args", '{"action": "refuse"}', code=1)
    assert "NO_STOCK" in refusal["error"]["message"]


def test_doctor_makes_a_call_in_each_runtime(crib, runtime):
    assert check_named(crib.run("doctor"), runtime)["status"] == "passed"


def test_without_uv_doctor_says_so_and_the_sandboxed_runtimes_work(crib):
    # Away from any uv that lies beside the binary.
    crib.binary = shutil.copy(crib.binary, crib.user)
    crib.env["PATH"] = str(crib.user)
    crib.env.pop("TOOLCRIB_UV", None)
    report = crib.run("doctor", code=None)
    assert check_named(report, "uv")["status"] != "passed"
    for runtime in LANGUAGES.keys() - {"native-python"}:
        assert check_named(report, runtime)["status"] == "passed"
