"""A run says what it leaves out."""

from harness.specs import tool, write_files
from harness.waiting import until
from harness.window import Window

BUSY = """
import os, time

def busy(files=0):
    for number in range(files):
        os.path.exists(f"$PROJECT/{number}.txt")
    while files == 1 and os.path.exists("$PROJECT/wait.txt"):
        time.sleep(0.05)
"""


def test_accesses_past_the_limit_are_counted_and_a_stopped_call_is_no_failure(crib):
    files = {"type": "integer", "default": 0, "minimum": 0, "maximum": 300}
    crib.install(tool(BUSY, parameters={"files": files}, permissions={"read": ["$PROJECT"]}))
    window = Window(crib)

    run = window.ask("call", name="busy", args={"files": 300})["run"]
    events = [timed["event"] for timed in window.ask("run", id=run)["events"]]
    listed = sum(event["type"] == "access" for event in events)
    omitted = sum(event["accesses"] for event in events if event["type"] == "omitted")
    assert listed < 300 <= listed + omitted

    write_files(crib.project, {"wait.txt": ""})
    call = crib.start("call", "busy", "--args", '{"files": 1}')
    (running,) = until(lambda: window.ask("runs", kind="call", state="running", limit=1))
    window.ask("control_run", id=running["id"], control="stop")
    call.wait()
    assert window.ask("tool", name="busy")["usage"]["success_rate"] == 1
