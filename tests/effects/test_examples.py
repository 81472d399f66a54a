"""Examples that assert effects, and what the checks make of a tool's effects."""

import pytest
from effects.tools import TRACKER, post, python, sender, writer
from harness.evidence import check, failures
from harness.served import Served

POST = {"kind": "request", "method": "POST", "url": f"{TRACKER}/tickets"}
DELETE = {"kind": "delete", "path": "draft.txt"}


def filing(name, *asserted):
    """Sends a ticket and deletes its draft. It has one example for each of `asserted`."""
    spec = sender(
        name,
        "os.remove('draft.txt')",
        post("{'title': title, 'priority': 1 + 2}"),
        permissions={"net": ["tracker.test"], "write": ["$PROJECT"]},
    )
    example = spec["examples"][0] | {"files": {"$PROJECT/draft.txt": "x"}, "result": {"id": 7}}
    return spec | {"examples": [example | fields for fields in asserted]}


def test_only_the_fields_that_an_example_gives_are_compared(shared_crib):
    spec = filing(
        "asserted",
        {"effects": [DELETE, POST | {"body": {"priority": 3, "title": "Leak"}}]},
        {"effects": [{"kind": "request"}, {"kind": "delete", "path": "$PROJECT/draft.txt"}]},
        {"effects": [POST | {"body": {"title": "Leak"}}, DELETE], "partly": True},
        {},
    )
    proposal = shared_crib.propose(spec, code=0)
    assert [call["asserted"] for call in proposal["effects"]] == [True, True, True, False]
    assert check(proposal, "effects")["status"] == "passed"


def test_an_unmet_assertion_says_what_differs(shared_crib):
    wrong = {
        '"priority":4}, got {"title":"Leak","priority":3}': [
            DELETE,
            POST | {"body": {"title": "Leak", "priority": 4}},
        ],
        "it also has the effect `deletes draft.txt`": [POST],
        "which did not happen": [POST, DELETE, {"kind": "create", "path": "sent.txt"}],
        "which the example's `effects` lacks": [],
    }
    spec = filing("unmet", *({"effects": effects} for effects in wrong.values()))
    proposal = shared_crib.propose(spec)
    assert proposal["state"] == "failed"
    for words, test in zip(wrong, proposal["tests"], strict=True):
        assert test["status"] == "failed"
        assert words in test["detail"]
    assert "priority" in failures(proposal)


@pytest.mark.parametrize(
    ("effect", "words"),
    [
        ({"path": "a"}, "no `kind`"),
        ({"kind": "remove"}, "request, create, change, delete"),
        ({"kind": "delete", "file": "a"}, "unknown field `file`"),
    ],
)
def test_an_assertion_that_nothing_could_meet_is_explained(shared_crib, effect, words):
    done = shared_crib.raw("propose", "-", stdin=filing("misspelt", {"effects": [effect]}))
    assert done.returncode == 1
    assert words in done.stdout + done.stderr


def test_the_mutation_run_notices_an_effect_only_if_it_is_asserted(shared_crib):
    def survivors(name, example):
        proposal = shared_crib.propose(filing(name, example), code=0)
        mutation = shared_crib.run("review", proposal["id"])["mutation"]
        assert mutation["tried"] > 0
        return [survivor["change"] for survivor in mutation["survivors"]]

    assert "`1 + 2` became `1 - 2`" in survivors("loose", {})
    body = {"title": "Leak", "priority": 3}
    assert survivors("strict", {"effects": [DELETE, POST | {"body": body}]}) == []


def test_a_tool_that_may_write_or_send_with_no_example_that_does_is_flagged(shared_crib):
    spec = python(
        "idle",
        "return 1",
        permissions={"write": ["$PROJECT"], "net": ["tracker.test"]},
        examples=[{"args": {}, "result": 1}],
    )
    found = check(shared_crib.propose(spec), "effects")
    assert found["status"] == "warned"
    assert "it may write files, and no example does" in found["detail"]
    assert "it may send requests, and no example does" in found["detail"]


def test_a_missing_secret_is_named_at_review_and_at_approval(crib):
    permissions = {"net": ["tracker.test"], "secrets": {"TOKEN": ["tracker.test"]}}
    spec = sender("keyed", post("{'key': os.environ['TOKEN']}"), permissions=permissions)
    proposal = Served(crib).propose(spec)
    assert proposal["missing_secrets"] == ["TOKEN"]
    assert "only the user can set it" in proposal["next_step"]
    for command in ("review", "approve"):
        done = crib.raw(command, proposal["id"])
        assert done.returncode == 0
        assert "toolcrib secret set TOKEN" in done.stdout + done.stderr
    crib.run("secret", "set", "TOKEN", stdin="made-up-value")
    assert crib.run("review", proposal["id"])["missing_secrets"] == []


def test_an_agents_call_does_not_count_as_an_example_that_writes(shared_crib):
    spec = writer("unshown", "Path('a.txt').write_text('a')", request_args={})
    assert check(shared_crib.propose(spec), "effects")["status"] == "warned"
