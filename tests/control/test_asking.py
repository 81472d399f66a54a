"""A marked tool's call waits for a person before it changes anything."""

import json

import pytest
from control.calls import audited, flattened, held, posted, start
from control.scripts import CODE_RUNTIMES, script, scripted
from control.websocket_server import WebSocketServer
from defaults.lesser_kernel import without
from effects.tools import brief
from harness.processes import linux_only
from harness.specs import read_files, shout, write_files
from harness.trees import tree
from harness.waiting import until
from harness.window import Window


@pytest.fixture
def pay(server):
    return ("post", server.route("/pay", "paid"), "10")


@pytest.fixture
def marked(crib):
    crib.run("ask", "python", "on")


def test_a_request_and_then_the_files_are_each_shown_and_wait(crib, runtime, server, pay):
    before = tree(write_files(crib.project, {"ledger": "old\n"}))
    crib.run("ask", runtime, "on")
    name, args = script(runtime, ("get", server.route("/price")), ("write", "ledger", "new\n"), pay)
    call = start(crib, name, args)

    waiting = call.held()
    assert waiting["tool"] == runtime and waiting["args"]["text"] == args["text"]
    [request] = waiting["effects"]
    assert (request["method"], request["url"], request["body"]) == ("POST", pay[1], "10")
    assert [each.path for each in server.requests] == ["/price"]
    assert crib.run("runs", waiting["run"])["state"] == "waiting"
    call.allow()

    [change] = flattened(call.held()["effects"])
    assert "-old\n+new\n" in change["diff"]
    assert (posted(server), tree(crib.project)) == (["10"], before)
    call.allow()

    assert call.result()["result"] == "paid"
    assert (read_files(crib.project), crib.run("held")) == ({"ledger": b"new\n"}, [])
    assert crib.run("runs", waiting["run"])["state"] == "succeeded"
    answers = audited(crib, "allow_call")
    assert [entry["actor"].partition(":")[0] for entry in answers] == ["person"] * 2


def test_a_denial_ends_the_call_with_its_reason_whatever_the_tool_catches(
    crib, runtime, server, pay
):
    crib.run("ask", runtime, "on")
    steps = [("write", "a", "x"), ("catch", *pay), ("get", pay[1]), pay]
    call = start(crib, *script(runtime, *steps))
    call.deny("Use the other account.")
    error = call.result()["error"]
    assert error["code"] == "PERMISSION_DENIED" and "Use the other account." in error["message"]
    assert (server.requests, tree(crib.project), crib.run("held")) == ([], {}, [])
    [entry] = audited(crib, "deny_call")
    assert entry["actor"].startswith("person:") and "other account" in str(entry["detail"])


@pytest.mark.parametrize("runtime", CODE_RUNTIMES, indirect=True)
def test_denied_files_take_the_calls_state_with_them(crib, runtime):
    crib.run("ask", runtime, "on")
    call = start(crib, *script(runtime, ("set_state", "key", "new"), ("write", "a", "x")))
    assert "create a" in brief(call.held()["effects"])
    call.deny()
    assert call.result()["error"]["code"] == "PERMISSION_DENIED"
    assert crib.answer(*script(runtime, ("get_state", "key"))) == "unset"
    assert tree(crib.project) == {}


def test_allowed_files_bring_the_calls_state_with_them(crib, marked):
    call = start(crib, *script("python", ("set_state", "key", "new"), ("write", "a", "x")))
    call.allow()
    assert call.result()["status"] == "success"
    assert crib.answer(*script("python", ("get_state", "key"))) == "new"


def test_a_call_that_changes_nothing_or_fails_first_is_not_asked_about(crib, marked, server):
    steps = [("get", server.route("/page", "text")), ("write", "a", "x")]
    assert crib.answer(*script("python", *steps, ("remove", "a"))) == "text"
    assert crib.error(*script("python", *steps, ("fail",)))["code"] == "GAVE_UP"


def test_a_person_is_not_asked_about_what_is_not_granted(crib, marked, pay):
    crib.run("revoke", "python", "--net", "127.0.0.1")
    assert crib.error(*script("python", pay))["code"] == "PERMISSION_DENIED"


def test_each_request_is_asked_about_and_so_is_a_redirect_that_repeats_it(
    crib, marked, server, pay
):
    moved = server.route("/old", "", 307, {"Location": "/pay"})
    call = start(crib, *script("python", ("post", moved, "10"), pay))
    assert [call.allow()[0]["url"] for _ in range(2)] == [moved, pay[1]]
    call.deny()
    assert call.result()["status"] == "error" and len(server.requests) == 2


def test_a_message_a_database_and_a_collection_are_asked_about(crib, marked):
    database = "import sqlite3\nsqlite3.connect('a.db').executescript('CREATE TABLE {} (a)')"
    call = start(crib, "python", {"text": database.format("first")})
    call.allow("--always")
    assert call.result()["status"] == "success"
    crib.run("ask", "python", "on")
    before = tree(crib.project)
    with WebSocketServer() as feed:
        for args, shown in [
            (feed.script("buy"), "buy"),
            ({"text": database.format("second")}, "a.db"),
            (script("python", ("learn", "A fact."))[1], "A fact."),
        ]:
            call = start(crib, "python", args)
            assert shown in str(call.held()["effects"])
            call.deny()
            assert call.result()["error"]["code"] == "PERMISSION_DENIED"
        assert (feed.messages, tree(crib.project)) == ([], before)
    assert crib.run("knowledge", "list") == []


@linux_only
@pytest.mark.usefixtures("confinement")
def test_a_native_tool_that_cannot_be_staged_is_asked_about_before_it_writes(crib):
    crib.run("ask", "native", "on")
    call = start(without(crib, "namespaces"), *script("native", ("write", "a", "x")))
    call.held()
    assert tree(crib.project) == {}
    call.allow()
    assert call.result()["status"] == "success" and read_files(crib.project) == {"a": b"x"}


def test_a_file_that_is_edited_while_the_call_waits_is_not_written_over(crib, marked):
    write_files(crib.project, {"a": "old"})
    call = start(crib, *script("python", ("write", "a", "new")))
    call.held()
    write_files(crib.project, {"a": "a person's"})
    call.allow()
    assert call.result()["error"]["code"] == "FILE_CONFLICT"
    assert read_files(crib.project) == {"a": b"a person's"}


def test_always_ends_the_asking_for_this_call_and_later_ones(crib, marked, server, pay):
    call = start(crib, *script("python", pay, pay, ("write", "a", "x")))
    call.allow("--always")
    assert call.result()["result"] == "paidpaid"
    assert crib.answer(*script("python", pay)) == "paid"
    assert Window(crib).ask("tool", name="python")["ask"] == "off"


def test_the_first_calls_are_those_in_which_something_was_allowed(crib, server, pay):
    proposal = crib.propose(scripted("python", "payer"), code=0)
    crib.run("approve", proposal["id"], "--ask", "--calls", 2)
    args = script("python", pay, pay)[1]
    crib.answer("payer")
    denied = start(crib, "payer", args)
    denied.deny()
    denied.result()
    for _ in range(2):
        call = start(crib, "payer", args)
        call.allow()
        call.allow()
        assert call.result()["status"] == "success"
    assert crib.answer("payer", args) == "paidpaid" and len(posted(server)) == 6


def test_a_mark_outlives_a_new_version_and_is_offered_where_it_matters(crib, marked, pay):
    proposal = crib.install(scripted("python", description="Runs the Python that it is sent."))
    start(crib, *script("python", pay)).deny()
    assert crib.run("review", proposal["id"])["can_change"]
    assert not crib.run("review", crib.propose(shout())["id"])["can_change"]
    crib.run("ask", "python", "off")
    assert crib.answer(*script("python", pay)) == "paid"


def test_waiting_does_not_count_against_the_tools_time(crib, server, pay, pause, confinement):
    """They wait until a call that began later, with the same limit, has run out of time."""
    calls = []
    for runtime in [*CODE_RUNTIMES, "workflow"]:
        proposal = crib.propose(scripted(runtime, f"hasty_{runtime}", limits={"timeout_s": 4}))
        crib.run("approve", proposal["id"], "--ask")
        calls.append(start(crib, f"hasty_{runtime}", script(runtime, pay)[1]))
        waiting = held(crib, len(calls))
    assert crib.error("hasty_python", script("python", pause.step)[1])["code"] == "TIMEOUT"
    for each in waiting:
        crib.run("allow", each["id"])
    assert [call.result()["error"] for call in calls] == [None] * 5


def test_a_call_that_nobody_answers_does_nothing(crib, marked, server, pay):
    crib.run("config", "set", "ask_timeout_s", 1)
    for step in (("catch", *pay), ("write", "b", "x")):
        assert crib.error(*script("python", ("write", "a", "x"), step))["code"] == "TIMEOUT"
    assert (server.requests, tree(crib.project), crib.run("held")) == ([], {}, [])


def test_a_call_whose_process_ends_does_nothing(crib, marked, server, pay):
    for step in (pay, ("write", "a", "x")):
        call = start(crib, *script("python", step))
        waiting = call.held()
        call.kill()
        assert crib.run("held") == []
        assert crib.refusal("allow", waiting["id"])["code"] == "WRONG_STATE"
        assert crib.run("runs", waiting["run"])["state"] != "waiting"
    assert (server.requests, tree(crib.project)) == ([], {})


def test_a_call_is_answered_once(crib, marked, server, pay):
    call = start(crib, *script("python", pay, pay))
    first = call.held()["id"]
    call.allow()
    assert call.held()["id"] != first
    for words in (["allow", first], ["deny", first, "-m", "No."]):
        assert crib.refusal(*words)["code"] == "WRONG_STATE"
    assert posted(server) == ["10"]


def test_a_secret_is_not_in_what_is_shown(crib, server):
    crib.run("secret", "set", "TOKEN", stdin="made-up-value-4711")
    permissions = {"net": [server.host], "secrets": {"TOKEN": [server.host]}}
    crib.run("approve", crib.propose(scripted("python", permissions=permissions))["id"], "--ask")
    text = f"toolcrib.http.post('{server.route('/pay')}', headers={{'Key': os.environ['TOKEN']}})"
    call = start(crib, "python", {"text": text})
    assert "4711" not in json.dumps(call.allow()) + json.dumps(call.result())
    assert server.requests[0].headers["Key"] == "made-up-value-4711"


def test_the_window_counts_and_answers_a_call_of_another_process(crib, marked, server, pay):
    window = Window(crib)
    call = start(crib, *script("python", pay, pay))
    [waiting] = until(lambda: window.ask("held"))
    assert window.ask("overview")["held"] == 1
    window.ask("allow", id=waiting["id"])
    window.ask("deny", id=call.held()["id"], message="Once is enough.")
    assert "Once is enough." in call.result()["error"]["message"]
    assert (posted(server), window.ask("overview")["held"]) == (["10"], 0)


def test_a_person_who_calls_at_a_terminal_is_asked_there(crib, marked, server, pay):
    terminal = pytest.importorskip("harness.terminal", reason="needs a pseudo-terminal")
    words = ["call", "python", json.dumps(script("python", pay)[1])]
    status, shown = terminal.converse(crib, *words, typing=["\n"])
    assert (status, server.requests) == (1, []) and f"POST {pay[1]}" in shown
    assert terminal.converse(crib, *words, typing=["y\n"])[0] == 0
    assert posted(server) == ["10"]
