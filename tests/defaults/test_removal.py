"""A tool is taken out of the library, and its content erased for good."""

import os

import pytest
from harness.database import execute, holders
from harness.served import Served
from harness.specs import DIFFERENT, SAME, TEXT, shout, tool
from harness.waiting import until

WORD = "larkspur"


def secretive(body="text", **fields):
    """The word is in each place where something of a tool is kept."""
    code = f"""
        import toolcrib

        def diary(text):
            print("{WORD} log")
            toolcrib.state.set("{WORD} key", text)
            toolcrib.cache(600)
            return {body}
    """
    described = {
        "description": f"Keeps a diary about the {WORD} in the garden.",
        "parameters": {"text": TEXT},
        "examples": [{"args": {"text": f"{WORD} example"}}],
        "rationale": f"{WORD} reason",
        "request_args": {"text": f"{WORD} request"},
    }
    return tool(code, **described, **fields)


def size(crib):
    return sum(path.stat().st_size for path in crib.home.glob("library.db*"))


def test_a_removed_tool_is_gone_at_once_and_stays_gone(crib, server):
    crib.install(shout())
    crib.run("grant", "shout", "--net", server.host)
    agent = Served(crib)
    agent.answer("shout", {"text": "a"})
    crib.run("remove", "shout")
    assert crib.error("shout", {"text": "a"})["code"] == "UNKNOWN_TOOL"
    until(lambda: "shout" not in str(agent.ask("tools/list")["result"]))
    assert agent.call("search_tools", {"query": "capital letters"})["tools"] == []
    assert (crib.run("list"), crib.run("proposals"), list(crib.skills.iterdir())) == ([], [], [])
    assert ("remove", "shout") in [(each["action"], each["subject"]) for each in crib.run("audit")]
    assert crib.refusal("remove", "shout")["code"] == "NOT_FOUND"

    # The same bytes need a new approval, and get nothing that the old tool was granted.
    again = agent.propose(shout())
    assert again["state"] == "pending"
    crib.run("approve", again["id"])
    assert crib.answer("shout", {"text": "a"}) == "A"
    assert server.host not in str(crib.run("show", "shout"))


@pytest.mark.parametrize("removed_first", [False, True])
def test_an_erased_tool_leaves_no_byte_and_gives_its_space_back(crib, removed_first):
    crib.install(shout())
    crib.install(secretive(files={"big.txt": os.urandom(400_000).hex()}))
    agent = Served(crib)
    agent.answer("diary", {"text": f"{WORD} argument"})
    agent.call("rate_tool", {"name": "diary", "rating": 4, "comment": f"{WORD} rating"})
    crib.install(secretive("text + ''"))
    crib.run("request-changes", agent.propose(secretive("text * 1"))["id"], "-m", f"{WORD} note")
    crib.run("index")
    if removed_first:
        crib.run("remove", "diary")
    assert holders(crib, WORD)
    before, entries = size(crib), crib.run("audit", "--verify")["entries"]

    erased = crib.run("erase", "diary")
    assert holders(crib, WORD) == []
    assert (erased["proposals"], erased["copies"]) == (3, [])
    assert erased["runs"] > 0
    assert min(erased["freed_bytes"], before - size(crib)) > 400_000
    assert crib.run("audit", "--verify")["entries"] == entries + 1
    assert crib.run("audit")[-1]["action"] == "erase"
    assert [each["tool"] for each in crib.run("proposals", "--state", "all")] == ["shout"]
    assert crib.error("diary", {"text": "a"})["code"] == "UNKNOWN_TOOL"
    assert agent.answer("shout", {"text": "a"}) == "A"


def test_an_erased_proposal_leaves_the_live_tool_and_the_files_that_they_share(crib):
    live = crib.install(shout())
    unwanted = crib.propose(shout(files={"notes.txt": WORD}, rationale=WORD))["id"]
    crib.run("reject", unwanted, "-m", f"It names the {WORD}.")
    assert "erase" in str(crib.refusal("erase", "--proposal", live["id"]))

    assert crib.run("erase", "--proposal", unwanted)["proposals"] == 1
    assert holders(crib, WORD) == []
    assert crib.refusal("review", unwanted)["code"] == "NOT_FOUND"
    assert crib.run("audit", "--verify")["ok"]
    assert crib.answer("shout", {"text": "a"}) == "A"
    assert crib.propose(shout(SAME))["id"] > unwanted


def test_erasing_names_the_older_copies_that_it_cannot_reach(crib):
    crib.install(secretive())
    crib.run("backup", "saved.zip")
    crib.run("restore", "saved.zip")
    (aside,) = crib.home.glob("before-restore-*")
    assert aside.name in str(crib.run("erase", "diary")["copies"])
    assert {name.split("/")[0] for name in holders(crib, WORD)} == {aside.name}


def test_the_audit_still_shows_tampering_after_an_erasure(crib):
    crib.run("reject", crib.propose(secretive())["id"], "-m", WORD)
    crib.install(shout(DIFFERENT))
    execute(crib, "UPDATE audit SET actor = 'person:other' WHERE action = 'approve'")
    crib.run("erase", "--proposal", 1, code=None)
    assert not crib.run("audit", "--verify", code=1)["ok"]
