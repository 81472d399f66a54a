"""When `gap` is sure, and how a model settles it when it is not."""

import json
from pathlib import Path

import pytest
from generation.scripted_model import ScriptedModel
from harness.specs import shout, skill_page, write_files

STARTER = Path(__file__).parents[2] / "skills" / "starter"
SURE = "turn a piece of text into capital letters"
# By keyword the first leans to a gap, and the second to a match.
THIN, PARTIAL = "sort the letters on my desk by sender", "capital letters for a sign"


def test_verdicts_on_the_pages_of_the_starter_pack(crib):
    """The pages alone, as skills without code, since the pack's packages take long to install."""
    for page in STARTER.glob("*/SKILL.md"):
        crib.install(write_files(crib.root / page.parent.name, {"SKILL.md": page.read_text()}))
    crib.use_search_model()
    crib.run("index")
    for request, allowed, tool in [
        ("merge two PDF files", {"exists"}, "pdf-processor"),
        ("how many feet are in 3 kilometres", {"exists", "unsure"}, "unit-convert"),
        ("translate a note into French", {"missing", "unsure"}, None),
        ("play some jazz", {"missing"}, None),
    ]:
        report = crib.run("gap", request)
        assert report["verdict"] in allowed, request
        assert report["gap_detected"] == (tool is None), request
        if tool:
            assert report["close_matches"][0]["name"] == tool


def test_by_keyword_only_an_empty_library_surely_lacks_a_tool(crib):
    assert crib.run("gap", "solve a sudoku")["verdict"] == "missing"
    crib.install(shout())
    for request, verdict, gap_detected in [
        ("solve a sudoku", "unsure", True),
        (THIN, "unsure", True),
        (PARTIAL, "unsure", False),
        (SURE, "exists", False),
    ]:
        report = crib.run("gap", request)
        assert (report["verdict"], report["gap_detected"]) == (verdict, gap_detected), request


def test_a_gap_that_was_judged_by_keyword_is_judged_again_with_the_search_model(crib):
    crib.install(shout())
    crib.run("gap", "solve a sudoku")
    assert "keyword" in crib.run("gaps")[0]["report"]["note"]
    crib.use_search_model()
    crib.run("index")
    crib.run("gap", "play some jazz")
    assert [gap["report"]["note"] for gap in crib.run("gaps")] == [None, None]


@pytest.fixture
def model(crib, server):
    crib.install(shout())
    page = skill_page("letters", "Explains how to open and close formal letters.")
    crib.install(write_files(crib.root / "letters", {"SKILL.md": page}))
    return ScriptedModel(crib, server, "openai")


def test_a_model_settles_only_what_is_unsure(crib, model):
    assert crib.run("gap", SURE)["verdict"] == "exists"
    assert model.asked == []

    for request, answer in [(THIN, "shout"), (PARTIAL, "`letters`")]:
        model.will_say(answer)
        report = crib.run("gap", request)
        assert (report["verdict"], report["gap_detected"]) == ("exists", False)
        assert report["close_matches"][0]["name"] == answer.strip("`")
        question = json.loads(model.told(-1))
        assert question["request"] == request
        assert {tool["name"] for tool in question["tools"]} == {"shout", "letters"}
    assert crib.run("gaps") == []

    for request in (THIN, PARTIAL):
        model.will_say("None.")
        report = crib.run("gap", request)
        assert (report["verdict"], report["gap_detected"]) == ("missing", True)
        assert request in str(crib.run("gaps"))


def test_a_model_that_fails_or_names_another_tool_leaves_it_unsure(crib, model):
    for answer in (model.error(400, "No."), "whisper", ""):
        model.will_say(answer)
        report = crib.run("gap", PARTIAL)
        assert report["verdict"] == "unsure" and "did not settle" in report["note"]
