"""A dry run reads for real, changes nothing, and lists what would happen."""

import json

import pytest
from control.calls import dry_run, flattened, newest_run, posted
from control.scripts import CODE_RUNTIMES, code, script, scripted
from control.upstream import add_upstream
from control.websocket_server import WebSocketServer
from defaults.lesser_kernel import without
from effects.tools import brief, replays
from harness.processes import linux_only
from harness.specs import read_files, write_files
from harness.trees import tree
from harness.window import Window

each_runtime = pytest.mark.parametrize("runtime", CODE_RUNTIMES, indirect=True)


def test_it_gives_the_result_and_the_effects_of_the_real_call(crib, runtime, server):
    before = tree(write_files(crib.project, {"a": "old\n", "b": ""}))
    url = server.route("/page", "real ")
    steps = [("get", url), ("append", "a", "new"), ("write", "c", "x"), ("remove", "b")]
    call = script(runtime, *steps, ("read", "a"))
    dry = dry_run(crib, *call)
    assert (dry["status"], dry["result"]) == ("success", "real old\nnew")
    assert dry.get("stopped_before") is None and tree(crib.project) == before
    effects = flattened(dry["effects"])
    assert sorted(brief(effects)) == ["change a", "create c", "delete b", f"request GET {url}"]
    assert any("+new" in effect["diff"] for effect in effects if effect["kind"] == "change")

    assert crib.answer(*call) == dry["result"]
    assert sorted(brief(flattened(newest_run(crib, runtime)["effects"]))) == sorted(brief(effects))


def test_it_stops_before_a_request_that_would_change_something(crib, runtime, server):
    url = server.route("/pay")
    steps = [("write", "before", "x"), ("catch", "post", url, "10"), ("get", url)]
    dry = dry_run(crib, *script(runtime, *steps, ("write", "after", "x")))
    assert (dry["status"], dry["result"], len(dry["warnings"])) == ("partial", None, 1)
    stop = dry["stopped_before"]
    assert (stop["method"], stop["url"], stop["body"], stop["status"]) == ("POST", url, "10", None)
    assert brief(flattened(dry["effects"])) == ["create before", f"request POST {url}"]
    assert (server.requests, tree(crib.project)) == ([], {})


def test_a_get_that_names_another_method_stops_it_too(crib, server):
    text = (
        f"toolcrib.http.get('{server.url('/a')}', headers={{'X-HTTP-Method-Override': 'DELETE'}})"
    )
    assert dry_run(crib, "python", {"text": text})["stopped_before"]["kind"] == "request"
    assert server.requests == []


def test_it_listens_on_a_websocket_and_stops_before_a_message(crib):
    with WebSocketServer() as feed:
        assert dry_run(crib, "python", feed.script())["result"] == "hello"
        stop = dry_run(crib, "python", feed.script("buy"))["stopped_before"]
        assert (stop["kind"], stop["sent"], feed.messages) == ("connect", ["buy"], [])


def test_it_reads_a_database_and_stops_before_a_write_to_it(crib):
    def sql(statement):
        connect = "import sqlite3\ndatabase = sqlite3.connect('a.db', isolation_level=None)\n"
        return {"text": f"{connect}out.append(str(database.execute({statement!r}).fetchall()))"}

    crib.answer("python", sql("CREATE TABLE rows AS SELECT 7"))
    before = tree(crib.project)
    assert dry_run(crib, "python", sql("SELECT * FROM rows"))["result"] == "[(7,)]"
    assert "a.db" in str(dry_run(crib, "python", sql("DELETE FROM rows"))["stopped_before"])
    assert tree(crib.project) == before


@linux_only
@pytest.mark.usefixtures("confinement")
def test_it_stops_before_a_native_tool_that_cannot_be_staged(crib):
    dry = dry_run(without(crib, "namespaces"), *script("native", ("write", "a", "x")))
    assert dry["status"] == "partial" and dry["stopped_before"]
    assert tree(crib.project) == {}


def test_it_calls_an_upstream_tool_only_if_that_is_read_only(crib):
    far = add_upstream(crib)
    assert dry_run(crib, "far__look")["status"] == "success"
    for call in [("far__act", {}), script("python", ("call", "far__act", {}))]:
        assert "act" in str(dry_run(crib, *call)["stopped_before"])
    assert (len(far.processes_called("look")), far.processes_called("act")) == (1, [])


@each_runtime
def test_writes_to_state_and_knowledge_are_thrown_away(crib, runtime):
    crib.answer(*script(runtime, ("set_state", "key", "old ")))
    look = ("get_state", "key")
    steps = [look, ("set_state", "key", "new"), ("learn", "A fact."), look]
    dry = dry_run(crib, *script(runtime, *steps))
    assert dry["result"] == "old new"
    assert sorted(effect["kind"] for effect in dry["effects"]) == ["knowledge", "state"]
    assert crib.answer(*script(runtime, look)) == "old "
    assert crib.run("knowledge", "list") == []


def test_an_undo_step_acts_no_more_than_the_rest(crib, server):
    undo = code("python", ("write", "undone", "x"), ("post", server.route("/refund"), "10"))
    for then in (("fail",), ("post", server.route("/pay"), "10")):
        dry_run(crib, "workflow", {"then": code("javascript", then), "undo": undo})
    assert (server.requests, tree(crib.project)) == ([], {})


def test_it_is_held_to_the_permissions(crib):
    dry = dry_run(crib, *script("python", ("write", str(crib.user / "a"), "x")))
    assert dry["error"]["code"] == "PERMISSION_DENIED"


def test_it_asks_nobody_and_is_no_call_in_stats_replays_or_the_cache(crib):
    args = {"text": "Path('a').write_text('x'); toolcrib.cache(600)"}
    crib.run("ask", "python", "on")
    assert dry_run(crib, "python", args)["status"] == "success"
    run = newest_run(crib, "python", "dry_run")
    assert run["revert"] is None and brief(run["effects"]) == ["create a"]
    assert sum(stats["calls"] for stats in crib.run("stats")) == 0

    changed = scripted("python")
    changed["code"] = changed["code"].replace('"".join(out)', '"other"')
    assert replays(crib.propose(changed), "behaviour") == []

    crib.run("ask", "python", "off")
    window = Window(crib)
    assert brief(window.ask("call", name="python", args=args, dry_run=True)["effects"])
    assert tree(crib.project) == {}
    window.ask("call", name="python", args=args)
    assert read_files(crib.project) == {"a": b"x"}


def test_a_terminal_is_told_what_would_happen(crib, server):
    _, args = script("python", ("write", "a.txt", "x"), ("post", server.route("/pay"), "10"))
    done = crib.raw("call", "python", "--dry-run", "--args", json.dumps(args))
    shown = done.stdout + done.stderr
    assert done.returncode == 0 and "a.txt" in shown and f"POST {server.url('/pay')}" in shown


def test_a_benchmark_of_a_tool_that_can_change_something_makes_dry_runs(crib, server):
    def bench(*steps):
        args = json.dumps(script("python", *steps)[1])
        return crib.run("bench", "python", "--runs", 3, "--args", args)

    figures = bench(("append", "log", "x"))
    assert (figures["runs"], figures["dry"], figures["stopped_before"]) == (3, True, None)
    assert bench(("post", server.route("/pay"), "10"))["stopped_before"]["method"] == "POST"
    assert (posted(server), tree(crib.project)) == ([], {})
