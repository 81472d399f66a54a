"""Ordinary tools draw no warning that is the checker's own doing."""

import json

import pytest
from effects.tools import python
from harness.evidence import check
from harness.specs import TEXT


@pytest.mark.parametrize("has_example", [True, False])
def test_made_up_inputs_do_not_ask_for_wider_grants(shared_crib, has_example):
    example = {"args": {"path": "docs/a.txt"}, "files": {"$PROJECT/docs/a.txt": "a"}, "result": "a"}
    spec = python(
        f"read_doc_{int(has_example)}",
        "return Path(path).read_text()",
        parameters={"path": TEXT},
        permissions={"read": ["$PROJECT/docs"]},
        examples=[example] if has_example else [],
    )
    proposal = shared_crib.propose(spec, code=0)
    said = json.dumps([proposal[part] for part in ("checks", "feedback", "next_step")])
    assert "does not declare" not in said
    assert "PERMISSION_DENIED" not in said
    assert all(access["allowed"] for access in proposal["observed"]["accesses"])


def test_the_checkers_own_timeout_is_not_blamed_on_the_tools_limit(shared_crib):
    seconds = {"type": "integer", "enum": [0, 20], "required": True, "description": "How long."}
    spec = python(
        "nap",
        "time.sleep(seconds)",
        parameters={"seconds": seconds},
        examples=[{"args": {"seconds": 0}}],
    )
    proposal = shared_crib.propose(spec, code=0)
    assert "TIMEOUT" in check(proposal, "performance")["detail"]
    assert "timeout_s" not in json.dumps([proposal["checks"], proposal["feedback"]])
