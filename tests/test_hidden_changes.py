"""Changes that a plain comparison of examples would miss, and that `auto-safe` must not let by."""

import pytest
from harness.specs import NUMBER, tool


def version(body, **fields):
    code = f"import random, time, toolcrib\ndef double(x):\n    {body}\n"
    fields = {"examples": [{"args": {"x": 1}, "result": 2}], **fields}
    return tool(code, parameters={"x": NUMBER}, **fields)


@pytest.fixture(autouse=True)
def policy(crib):
    crib.run("config", "set", "policy", "auto-safe")


def held_back(crib, spec):
    proposal = crib.propose(spec)
    assert proposal["state"] == "pending"
    return proposal["changes"]


def test_a_branch_that_went_by_chance_is_not_taken_as_compared(crib):
    assert crib.propose(version("return 2 if x == 1 else random.random()"))["state"] == "approved"
    (call,) = held_back(crib, version("return 2 if x == 1 else 'broken'"))["not_comparable"]
    assert "chance" in call["reason"]


def test_the_call_that_the_agent_means_to_make_is_compared(crib):
    crib.propose(version("return x * 2"))
    changed = version("return 0 if x == 4711 else x * 2", request_args={"x": 4711})
    assert held_back(crib, changed)["behaviour"][0]["before"] == 9422


def test_a_version_that_drops_its_state_is_held_back(crib):
    total = "toolcrib.state.get('sum', 0) + x * 2"
    crib.propose(version(f"toolcrib.state.set('sum', {total}); return toolcrib.state.get('sum')"))
    crib.answer("double", {"x": 5})
    changed = held_back(crib, version("return x * 2"))["effects"][0]
    assert ([effect["key"] for effect in changed["before"]], changed["after"]) == (["sum"], [])


def test_a_time_in_a_row_does_not_hide_the_rest_of_the_row(crib):
    def rows(factor):
        body = f"return [{{'value': x * {factor}, 'at': time.time()}}]"
        return version(body, examples=[{"args": {"x": 1}}])

    crib.install(rows(2))
    assert held_back(crib, rows(3))["behaviour"][0]["after"][0]["value"] == 3


def test_a_waived_finding_still_needs_a_person(crib):
    first = crib.propose(version("sum = f'{x} * 2'\n    return eval(sum)"))
    crib.run("waive", first["id"], "dynamic-code", "-m", "Only numbers reach it.")
    crib.run("approve", first["id"])
    held_back(crib, version("sum = f'2 * {x}'\n    return eval(sum)"))


def test_turning_recording_off_erases_the_calls_in_a_diff(crib):
    crib.propose(version("return x * 2"))
    crib.answer("double", {"x": 987654321})
    assert "987654321" in str(held_back(crib, version("return min(x * 2, 10**6)")))
    crib.run("recording", "double", "off")
    assert not any(b"987654321" in file.read_bytes() for file in crib.home.glob("library.db*"))
