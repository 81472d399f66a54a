"""The text of a fixed tool's answer holds what a model needs for its next step, and little else."""

import json

import pytest
from agents.reading import read, reply, size, text
from harness.crib import REPOSITORY, Crib
from harness.served import Served
from harness.specs import DIFFERENT, TEXT, shout, skill_page, tool, write_files

STARTER = REPOSITORY / "skills/starter"


def polled(served, spec):
    """What the model reads of a proposal, once its checks are over."""
    return read(served, "get_proposal", {"id": served.propose(spec)["id"]})


def test_a_proposal_is_short_at_each_step_and_whole_for_programs(crib):
    served = Served(crib)
    assert size(reply(served, "propose_tool", shout())) < 1000
    pending = polled(served, shout())
    assert pending["state"] == "pending" and pending["next_step"]
    crib.run("approve", pending["id"])
    answer = reply(served, "get_proposal", {"id": pending["id"]})
    assert size(answer) < 600
    approved = json.loads(text(answer))
    assert (approved["state"], approved["tool"]) == ("approved", "shout")
    assert "call_tool" in approved["next_step"]
    assert {"digest", "checks", "tests", "permissions"} <= set(answer["structuredContent"])


def test_a_proposal_says_what_to_mend(crib):
    served = Served(crib)
    assert "shout" in json.dumps(polled(served, shout() | {"code": None})["scaffold"])
    failed = polled(served, shout("text.lower()"))
    assert failed["state"] == "failed" and "HEY" in json.dumps(failed)
    assert "passed" not in {check["status"] for check in failed["checks"]}
    risky = polled(served, shout("eval('text').upper()"))
    assert risky["findings"][0]["at"] == "implementation.py:2" and risky["findings"][0]["fix"]
    number = polled(served, shout())["id"]
    crib.run("request-changes", number, "-m", "Add an example.")
    assert "Add an example." in text(reply(served, "get_proposal", {"id": number}))
    assert "feedback" not in polled(served, shout(DIFFERENT))
    crib.run("reject", number, "-m", "We have one.")
    assert "We have one." in text(reply(served, "get_proposal", {"id": number}))


def test_a_proposal_with_many_failures_is_still_short(crib):
    examples = [{"args": {"text": f"{number} " + "x" * 2000}, "result": ""} for number in range(60)]
    failed = polled(Served(crib), shout(examples=examples))
    assert failed["state"] == "failed" and len(json.dumps(failed)) < 25_000


def test_a_new_version_names_the_answers_that_it_changes(crib):
    crib.install(shout())
    changes = polled(Served(crib), shout("text.upper() + '!'", examples=[]))["changes"]
    assert changes["tests_removed"] and changes["behaviour"]


def test_a_small_tool_is_described_in_under_3_kb_with_its_code(crib):
    crib.install(shout())
    answer = reply(Served(crib), "describe_tool", {"name": "shout"})
    assert size(answer) < 3000
    described = json.loads(text(answer))
    assert described["parameters"]["required"] == ["text"]
    assert described["examples"][0]["result"] == "HEY"
    assert "text.upper()" in described["files"]["implementation.py"]
    assert "tool.yaml" in answer["structuredContent"]["files"]


def test_more_comes_on_request_but_never_a_lock_file(crib):
    examples = [{"args": {"text": letter}, "result": letter.upper()} for letter in "abcde"]
    files = {"notes.txt": "A long note. " * 500, "package-lock.json": '{"pinned": 1}'}
    crib.install(shout(examples=examples, files=files | {"uv.lock": "pinned = 1"}))
    served = Served(crib)
    short = reply(served, "describe_tool", {"name": "shout"})
    assert size(short) < 3000 and "full" in json.loads(text(short))["more"]
    full = read(served, "describe_tool", {"name": "shout", "full": True})
    assert len(full["examples"]) == 5 and full["files"]["notes.txt"] == files["notes.txt"]
    assert "pinned" not in text(short) + json.dumps(full)


def test_a_file_that_is_too_large_is_named_as_a_resource(crib):
    crib.install(shout(files={"words.txt": "word\n" * 20_000}))
    served = Served(crib)
    answer = reply(served, "describe_tool", {"name": "shout", "full": True})
    assert size(answer) <= 50_000 and "words.txt" in json.loads(text(answer))["more"]
    assert "result" in served.ask("resources/read", uri="skill://shout/words.txt")


def test_a_skill_of_instructions_is_found_and_read(crib):
    crib.install(write_files(crib.project / "notes", {"SKILL.md": skill_page("notes")}))
    served = Served(crib)
    (hit,) = read(served, "search_tools", {"query": "write a note"})["tools"]
    assert "Keep it short." in read(served, "describe_tool", {"name": hit["name"]})["docs"]


def test_a_search_stays_under_6_kb_and_says_that_it_left_some_out(crib):
    parameters = {f"field_{number}": TEXT | {"required": False} for number in range(40)}
    for number in range(4):
        code = f"def invoice_{number}(**fields):\n    return len(fields)"
        crib.install(tool(code, description="Make an invoice.", parameters=parameters))
    answer = reply(Served(crib), "search_tools", {"query": "make an invoice"})
    found = json.loads(text(answer))
    assert size(answer) < 6000 and "describe_tool" in found["more"]
    assert len(found["tools"]) == 4 and "parameters" in found["tools"][0]


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    """The starter pack, less the tools that need packages, with the product's own search."""
    crib = Crib(tmp_path_factory.mktemp("starter"))
    crib.use_search_model()
    crib.install(STARTER / "moments")
    for folder in sorted(STARTER.iterdir()):
        if not folder.name.startswith(("moments", "pdf-", "curve-")):
            crib.install(folder)
    yield Served(crib)
    crib.close()


@pytest.mark.parametrize(
    ("query", "relevant"),
    [
        ("convert miles to kilometres", {"unit_convert"}),
        ("when does this cron job run next", {"cron_explain"}),
        ("compare two versions of a text", {"text_diff"}),
        ("is grey text readable on white", {"color_contrast"}),
        ("summarise the columns of a CSV file", {"csv_profile"}),
        ("open a GitHub issue for each TODO note", {"github_issue", "find_todos"}),
        ("resize an image", set()),
    ],
)
def test_a_search_shows_the_relevant_tools_and_no_others(starter, query, relevant):
    answer = reply(starter, "search_tools", {"query": query})
    hits = json.loads(text(answer))["tools"]
    assert size(answer) < 6000 and all("parameters" in hit for hit in hits)
    scores = {hit["name"]: hit["score"] for hit in answer["structuredContent"]["tools"]}
    assert {hit["name"] for hit in hits} == relevant, scores
