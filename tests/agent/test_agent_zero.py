"""A tool in Agent Zero's shape is imported, reviewed and run unchanged."""

from pathlib import Path

from agent.conversation import results, settle
from agent.streaming_model import call
from harness.specs import read_files, write_files

SOURCE = Path(__file__).with_name("agent_zero")
REACHING = """\
from python.helpers.tool import Tool, Response
from python.helpers.errors import RepairableException

class Reach(Tool):
    async def execute(self, **kwargs):
        self.agent.hist_add_tool_result(self.name, str(self.agent.last_user_message))
        return Response(await self.agent.call_utility_model("a", "b"), False)
"""


def imported(crib, folder):
    assert crib.run("import", folder)["refused"] == []
    (proposal,) = crib.run("proposals")
    return crib.run("review", proposal["id"])


def test_it_is_reviewed_and_then_runs_in_a_conversation(crib, model):
    proposal = imported(crib, SOURCE)
    assert proposal["state"] == "pending" and crib.error("ledger:add")["code"] == "UNKNOWN_TOOL"
    assert "agent-framework" not in [finding["rule"] for finding in proposal["findings"]]
    crib.run("approve", proposal["id"])
    kept = (crib.skills / "ledger/agent_zero_tool.py").read_bytes()
    assert kept == (SOURCE / "tools/ledger.py").read_bytes()

    added = crib.call("ledger:add", {"amount": 1})
    assert added["additional"] == {"shown": "Counting coins"}
    assert "The ledger" in str(added["logs"]) and "Finished ledger:add" in str(added["logs"])
    assert crib.error("ledger:save", {"path": "out/total.txt"})["code"] == "PERMISSION_DENIED"

    crib.run("grant", "ledger", "write", "$PROJECT/out")
    settle(crib, agent_tool_calling="text")
    model.will_say(
        call("ledger:add", amount=40),
        call("ledger:add", amount="2"),
        call("ledger:save", path="out/total.txt"),
        call("ledger:who"),
        call("ledger:close"),
    )
    done = crib.run("agent", "Add up.")
    who = "A0 0 scripted 4 [{'ai': False, 'content': 'Add up.'}]"
    assert results(done) == ["Entry 1 is in.", "Entry 2 is in.", "Saved.", who, "The total is 42."]
    assert done["outcome"] == "The total is 42."
    assert (crib.project / "out/total.txt").read_text() == "42"
    assert model.system(0).count('{"tool_name": "ledger:add"') == 1


def test_it_reads_the_same_when_saved_on_windows_with_its_prompts_beside_it(crib):
    files = {
        Path(name).name: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")
        for name, data in read_files(SOURCE).items()
    }
    crib.run("approve", imported(crib, write_files(crib.root / "flat", files))["id"])
    assert crib.answer("ledger:add", {"amount": 1}) == "Entry 1 is in."
    assert crib.answer("ledger:close") == "The total is 0."


def test_its_prompts_may_end_their_lines_with_a_carriage_return(crib, shared_crib):
    files = {
        name: data.replace(b"\n", b"\r") if name.endswith(".md") else data
        for name, data in read_files(SOURCE).items()
    }
    crib.run("import", write_files(crib.root / "old", files), "--approve")
    shared_crib.run("import", SOURCE, "--approve")
    assert crib.run("definitions") == shared_crib.run("definitions")
    assert crib.answer("ledger:add", {"amount": 1}) == "Entry 1 is in."


def test_reaching_further_is_a_finding_that_names_the_line(crib):
    proposal = imported(crib, write_files(crib.root / "tools", {"reach.py": REACHING}))
    found = [each for each in proposal["findings"] if each["rule"] == "agent-framework"]
    assert [(each["line"], each["message"].split("`")[1]) for each in found] == [
        (2, "python.helpers.errors.RepairableException"),
        (7, "agent.call_utility_model"),
    ]
