"""The `toolcrib` module's requests, other than HTTP."""

from base64 import b64encode

import pytest


def test_progress_log_and_warn(host):
    host.body("toolcrib.progress(7, 'a'); toolcrib.log('b', 1); toolcrib.warn('c')")
    assert host.requests == [
        {"op": "progress", "fraction": 1, "message": "a"},
        {"op": "log", "message": "b 1"},
        {"op": "warn", "message": "c"},
    ]


def test_call_gives_the_other_tools_result(host):
    host.replies["call"] = {"ok": {"status": "success", "result": 5, "error": None}}
    assert host.body("return toolcrib.call('add', {'a': (1,)}, name='n')") == {"ok": 5}
    assert host.requests == [{"op": "call", "name": "add", "args": {"a": [1], "name": "n"}}]


@pytest.mark.parametrize(("code", "raised"), [("OUT_OF_RANGE", True), ("PERMISSION_DENIED", False)])
def test_call_passes_on_the_other_tools_error(host, code, raised):
    host.replies["call"] = {"ok": {"status": "error", "error": {"code": code, "message": "m"}}}
    error = host.body("toolcrib.call('other')")["error"]
    assert (error["code"], error["message"], error["raised"]) == (code, "m", raised)


def test_state(host):
    store = {}
    host.replies = {
        "state_get": lambda r: {"ok": store.get(r["key"])},
        "state_set": lambda r: {"ok": store.update({r["key"]: {"value": r["value"]}})},
        "state_delete": lambda r: {"ok": store.pop(r["key"]) and None},
        "state_keys": lambda r: {"ok": list(store)},
    }
    outcome = host.body("""
        from toolcrib import state
        state["a"] = None
        state.set("b", {2, 1})
        state["c"] = 3
        del state["c"]
        return [state.get("a", 9), state.get("c", 9), "a" in state, state["b"], state.keys()]
    """)
    assert outcome == {"ok": [None, 9, True, [1, 2], ["a", "b"]]}


def shell_reply(code, stdout=b"", stderr=b""):
    streams = {"stdout": b64encode(stdout).decode(), "stderr": b64encode(stderr).decode()}
    return {"ok": {"code": code, **streams}}


def test_sh_passes_arguments_as_data(host):
    host.replies["sh"] = shell_reply(0, b"out")
    outcome = host.body("return toolcrib.sh('echo $1', 'a; b', stdin='x', env={'K': 1}).stdout")
    assert outcome == {"ok": "out"}
    [request] = host.requests
    assert (request["script"], request["args"], request["stdin"]) == ("echo $1", ["a; b"], "eA==")
    assert (request["env"]["K"], request["cwd"]) == ("1", str(host.scratch))


def test_sh_check_raises(host):
    host.replies["sh"] = shell_reply(2, stderr=b"broken")
    assert "status 2. broken" in host.body("toolcrib.sh('x', check=True)")["error"]["message"]


# The native runtime keeps the real subprocess, so these tools ask for the sandbox's.
SANDBOX_SUBPROCESS = """
import os, subprocess
from toolcrib_runner.patches import processes
processes.apply(subprocess)
"""


def test_sandboxed_subprocess_goes_to_the_shell(host):
    host.replies["sh"] = shell_reply(1, b"out\n", b"err\n")
    statements = """
done = subprocess.run(["cat", "a b"], input="x", capture_output=True, text=True)
return [done.returncode, done.stdout, done.stderr, subprocess.getoutput("a | b"), os.system("c")]
"""
    outcome = host.body(SANDBOX_SUBPROCESS + statements, shell=True)
    assert outcome == {"ok": [1, "out\n", "err\n", "out\nerr", 256]}
    assert [(r["script"], r["args"], r["stdin"]) for r in host.requests] == [
        ('"$@"', ["cat", "a b"], "eA=="),
        ("a | b", [], ""),
        ("c", [], ""),
    ]
    assert host.logs == "out\nerr\n"


def test_sandboxed_subprocess_needs_the_hybrid_runtime(host):
    error = host.body(SANDBOX_SUBPROCESS + "subprocess.run(['true'])")["error"]
    assert error["code"] == "PERMISSION_DENIED"
    assert "hybrid" in error["suggestion"]
    assert host.requests == []


def test_run_main_runs_a_file_of_the_tool(host):
    host.write({"scripts/greet.py": "print('I am', __name__)"})
    assert host.body("toolcrib.run_main(__file__ + '/../scripts/greet.py')") == {"ok": None}
    assert host.logs == "I am __main__\n"


def test_run_main_refuses_code_that_was_not_reviewed(host):
    (host.scratch / "made.py").write_text("print('ran')")
    host.write({"notes.txt": "print('ran')"})
    for path in ("made.py", f"{host.root}/../scratch/made.py", f"{host.root}/notes.txt"):
        error = host.body(f"toolcrib.run_main({path!r})")["error"]
        assert "not one of the tool's Python files" in error["message"]
        assert host.logs == ""
