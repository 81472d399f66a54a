"""A person tries unapproved code for real, from the command line."""

import json

import pytest
from control.calls import Started, audited, newest_run, posted
from control.scripts import script, scripted
from effects.tools import brief
from harness.served import Served
from harness.specs import read_files, write_files
from harness.trees import tree


def trial(crib, runtime, *steps):
    """The words that try a new tool with these steps."""
    proposal = crib.propose(scripted(runtime, "untried"), code=0)
    return ["try", proposal["id"], "--args", json.dumps(script(runtime, *steps)[1])]


def test_it_reads_for_real_and_asks_before_each_change(crib, runtime, server):
    write_files(crib.project, {"a": "real "})
    pay = ("post", server.route("/pay", "paid"), "10")
    words = trial(crib, runtime, ("read", "a"), pay, ("write", "b", "x"))
    started = Started(crib, *words, "--real")
    assert started.held()["is_trial"] and server.requests == []
    assert brief(started.allow()) == [f"request POST {pay[1]}"]
    assert "b" in str(started.held()["effects"]) and not (crib.project / "b").exists()
    started.allow()
    assert started.result()["result"] == "real paid"
    assert (posted(server), read_files(crib.project)) == (["10"], {"a": b"real ", "b": b"x"})
    assert [entry["actor"].partition(":")[0] for entry in audited(crib, "trial")] == ["person"]
    assert crib.error("untried")["code"] == "UNKNOWN_TOOL"


def test_a_denied_trial_does_nothing(crib):
    started = Started(crib, *trial(crib, "python", ("write", "a", "x")), "--real")
    started.deny()
    assert started.result()["error"]["code"] == "PERMISSION_DENIED"
    assert tree(crib.project) == {}


def test_it_can_go_without_asking_and_be_reverted(crib):
    before = tree(write_files(crib.project, {"a": "old"}))
    words = trial(crib, "python", ("write", "a", "new"))
    crib.run(*words)
    assert tree(crib.project) == before
    crib.run(*words, "--real", "--no-ask")
    assert read_files(crib.project) == {"a": b"new"}
    crib.run("revert", newest_run(crib, "untried", "trial")["id"])
    assert tree(crib.project) == before


@pytest.mark.parametrize(("option", "code"), [("--read", 1), ("--create", 0), ("--write", 0)])
def test_it_has_only_the_permissions_that_are_named(crib, server, option, code):
    steps = [("catch", "post", server.route("/pay"), "10"), ("write", "a", "x")]
    crib.run(*trial(crib, "python", *steps), "--real", "--no-ask", option, "$PROJECT", code=code)
    assert (server.requests, (crib.project / "a").exists()) == ([], code == 0)


def test_going_without_asking_does_not_lift_a_live_tools_mark(crib):
    crib.run("ask", "python", "on")
    started = Started(crib, *trial(crib, "workflow", ("write", "a", "x")), "--real", "--no-ask")
    started.deny()
    assert started.result()["status"] == "error" and tree(crib.project) == {}


def test_an_agents_shell_may_not_start_one(crib):
    Served(crib)
    words = trial(crib, "python", ("write", "a", "x"))
    assert crib.as_agent().refusal(*words, "--real", "--no-ask")["code"] == "REFUSED"
    assert tree(crib.project) == {}
