"""A new tool takes a name that is free, and that its language allows."""

from harness.specs import shout


def test_a_request_never_replaces_another_proposal(crib):
    waiting = crib.propose(shout())
    refusal = crib.refusal("create", "tune a guitar", "--name", "shout")
    assert f"proposal {waiting['id']}" in refusal["message"]
    requests = ["посчитать слова", "数单词"]
    names = {crib.run("gap", request)["suggested_name"] for request in requests}
    assert {crib.run("create", request)["tool"] for request in requests} == names
    assert len(names) == 2


def test_a_keyword_names_no_tool(crib):
    for name, runtime in [("class", "python"), ("delete", "javascript")]:
        assert "keyword" in crib.refusal("new", name, "--runtime", runtime)["message"]
    assert list(crib.project.iterdir()) == []
