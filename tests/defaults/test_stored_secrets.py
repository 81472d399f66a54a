"""A stored secret's value is kept with the secrets and nowhere else."""

import json
import zipfile

import pytest
from harness.database import holders
from harness.evidence import check
from harness.served import Served
from harness.specs import TEXT, shout, skill_page, tool, write_files

VALUE = "made-up-value-0123456789"
KEEP = """
    import toolcrib

    def keep(text, key="note"):
        print(text)
        toolcrib.state.set(key, {"nested": [text]})
        return text
"""


def keeper():
    return tool(KEEP, parameters={"text": TEXT, "key": {"type": "string"}})


@pytest.fixture
def crib(crib):
    crib.run("secret", "set", "API_TOKEN", stdin=VALUE)
    return crib


def test_a_proposal_that_holds_one_fails_and_is_stored_without_it(crib):
    folder = write_files(crib.project / "memo", {"SKILL.md": skill_page("memo") + VALUE})
    agent = Served(crib)
    for proposal in (
        agent.propose(shout(f"text.upper() + {VALUE!r}[:0]")),
        agent.propose(shout(files={"notes.txt": VALUE})),
        agent.propose(shout(description=f"Shouts, with the key {VALUE}.")),
        agent.propose(shout(examples=[{"args": {"text": VALUE}}])),
        crib.propose(folder),
    ):
        assert (proposal["state"], check(proposal, "security")["status"]) == ("failed", "failed")
        assert "stored secret" in check(proposal, "security")["detail"]
    assert "[removed secret API_TOKEN]" in json.dumps(crib.run("review", proposal["id"])["files"])
    assert holders(crib, VALUE) == ["secrets.json"]
    crib.run("backup", "saved.zip")
    with zipfile.ZipFile(crib.project / "saved.zip") as saved:
        assert [name for name in saved.namelist() if VALUE.encode() in saved.read(name)] == []


def test_state_and_settings_refuse_it(crib):
    crib.install(keeper())
    for args in ({"text": f"Bearer {VALUE}"}, {"text": "plain", "key": VALUE}):
        assert "stored secret" in crib.error("keep", args)["message"]
    for key, value in [("variables", json.dumps({"KEY": VALUE})), ("model_name", VALUE)]:
        error = crib.refusal("config", "set", key, value)
        assert "secret" in str(error) and VALUE not in str(error)
    assert holders(crib, VALUE) == ["secrets.json"]


def test_what_people_and_agents_say_is_masked(crib):
    crib.install(shout())
    agent = Served(crib)
    agent.call("detect_gap", {"request": f"sign in with {VALUE}"})
    agent.call("search_tools", {"query": f"capital letters {VALUE}"})
    agent.call("shout", {"text": "a"})
    agent.call("call_tool", {"name": VALUE})
    agent.call("rate_tool", {"name": "shout", "rating": 2, "comment": VALUE})
    crib.run("reject", crib.propose(keeper())["id"], "-m", f"It has {VALUE}.")
    assert holders(crib, VALUE) == ["secrets.json"]

    Served(crib, name=VALUE).call("shout", {"text": "a"})
    crib.run("grant", "shout", "--read", f"~/{VALUE}")
    assert VALUE not in json.dumps(crib.run("audit"))
    assert crib.run("audit", "--verify")["ok"]


def test_storing_a_value_takes_it_out_of_what_was_kept_before(crib):
    late = "made-up-later-9876543210"
    crib.install(keeper())
    crib.answer("keep", {"text": late})
    crib.run("config", "set", "variables", json.dumps({"KEY": late}))
    crib.run("reject", crib.propose(shout(rationale=late))["id"], "-m", f"It has {late}.")
    assert "KEY" in str(crib.run("secret", "set", "LATE", stdin=late)["warnings"])
    assert holders(crib, late) == ["secrets.json"]
    assert crib.run("audit", "--verify")["ok"]


def test_storing_a_value_names_the_tools_whose_files_hold_it(crib):
    late = "made-up-later-9876543210"
    crib.install(shout(files={"notes.txt": late}))
    (warning,) = crib.run("secret", "set", "LATE", stdin=late)["warnings"]
    assert "shout" in warning and late not in warning


def test_a_value_that_is_also_a_word_of_the_record_or_a_number_is_masked(crib):
    code = "def echo(text):\n    return [text, text.isdigit() and int(text)]\n"
    crib.install(tool(code, parameters={"text": TEXT}))
    for number, value in enumerate(["success", "status", "4815162342"]):
        crib.run("secret", "set", f"ODD_{number}", stdin=value)
        result = crib.answer("echo", {"text": value})
        assert value not in json.dumps(result)
        assert VALUE not in json.dumps(crib.call("echo", {"text": VALUE}))
    assert holders(crib, VALUE) == holders(crib, "4815162342") == ["secrets.json"]


def test_with_the_secrets_unreadable_nothing_is_kept_unmasked(crib):
    crib.install(shout())
    (crib.home / "secrets.json").write_text("{")
    crib.call("shout", {"text": VALUE})
    assert "error" in crib.propose(keeper() | {"rationale": VALUE}, code=1)
    assert holders(crib, VALUE) == []
