"""A proposal has no flag only when a reviewer has nothing to look at."""

import pytest
from harness.specs import DIFFERENT, NUMBER, SAME, TEXT, shout, tool
from harness.window import Window


def flags(crib, spec):
    """By kind. The queue and the review must agree."""
    number = crib.propose(spec, code=0)["id"]
    (row,) = (row for row in crib.run("proposals") if row["id"] == number)
    assert row["flags"] == crib.run("review", number)["flags"]
    return {flag["kind"]: flag["text"] for flag in row["flags"]}


def share(name, body, **fields):
    examples = [{"args": {"n": 4}, "result": 25}]
    code = f"def {name}(n):\n    return {body}\n"
    return tool(code, **{"parameters": {"n": NUMBER}, "examples": examples, **fields})


@pytest.mark.parametrize(
    ("spec", "kind"),
    [
        (share("asked", "100 // (n - 7919 or n % 1) + 26", request_args={"n": 7919}), "check"),
        (share("crashing", "100 // n"), "check"),
        (share("bare", "n", examples=[]), "untested"),
        (share("unasserted", "n", examples=[{"args": {"n": 1}}]), "untested"),
        (share("reading", "25", permissions={"read": ["$PROJECT"]}), "permissions"),
        (share("dynamic", "eval('21 + ' + str(n))"), "findings"),
    ],
    ids=lambda value: value["name"] if isinstance(value, dict) else "",
)
def test_a_new_tool_is_flagged(shared_crib, spec, kind):
    found = flags(shared_crib, spec)
    assert found[kind] in shared_crib.raw("proposals").stdout


def test_a_next_version_is_flagged_for_what_it_changes(crib):
    assert flags(crib, shout()) == {}
    crib.run("approve", 1)
    assert flags(crib, shout(SAME)) == {}
    assert "changed_answers" in flags(crib, shout(DIFFERENT))
    assert "removed_tests" in flags(crib, shout(examples=[{"args": {"text": "a"}, "result": "A"}]))
    narrower = {"text": {**TEXT, "enum": ["hey"]}}
    assert "breaking_changes" in flags(crib, shout(parameters=narrower))


def test_a_next_version_shows_what_this_library_granted(crib, server):
    crib.install(shout())
    crib.run("grant", "shout", "--net", server.host)
    assert "granted" in flags(crib, shout(SAME))
    review, (row,) = crib.run("review", 2), crib.run("proposals")
    assert review["permissions"]["net"] == []
    assert review["effective_permissions"]["net"] == [server.host]
    assert review["granted"] == [{"kind": "net", "value": server.host}]
    assert review["safety_level"] == row["safety_level"] != "safe"
    assert server.host in crib.raw("review", 2).stdout

    (outcome,) = Window(crib).ask("approve_many", items=[{"id": 2, "digest": row["digest"]}])
    assert outcome["error"]
    assert crib.run("review", 2)["state"] == "pending"
