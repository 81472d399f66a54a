"""Ordinary tools draw no warning that is the checker's own doing."""

import json

import pytest
from effects.tools import TRACKER, python, sender
from harness.evidence import check, rules
from harness.specs import TEXT, skill_page, write_files


def test_only_a_tools_own_look_at_netrc_is_reported(crib, in_runtime):
    def verdict(*lines):
        spec = sender(
            "ticket",
            "import contextlib, requests",
            *lines,
            f"return requests.post('{TRACKER}/tickets', json=title).json()",
            dependencies=["requests"],
        )
        return check(crib.propose(in_runtime(spec), code=0), "permissions")

    assert verdict()["status"] == "passed"
    own = verdict("with contextlib.suppress(OSError): Path('~/.netrc').expanduser().read_text()")
    assert ".netrc" in own["detail"]


def test_the_script_wrapper_has_no_finding_but_the_script_keeps_its_own(shared_crib):
    files = {
        "sums/SKILL.md": skill_page("sums"),
        "sums/scripts/plain.py": "print(1 + 1)\n",
        "sums/scripts/risky.py": "print(eval(input()))\n",
    }
    shared_crib.run("import", write_files(shared_crib.root / "in", files), "--approve")
    proposal = shared_crib.run("script", "sums", "plain.py")
    serious = {found["file"] for found in proposal["findings"] if found["severity"] != "info"}
    assert serious == {"skill/scripts/risky.py"}
    assert "dynamic-code" in rules(proposal)
    assert shared_crib.run("try", proposal["id"])["result"]["stdout"] == "2\n"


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
