"""All calls of one process share a memory budget."""

import pytest
from harness.processes import linux_only, megabytes
from harness.served import Served
from runtimes.specs import spec

BUDGET = 256
HOLD = {
    "python": """
        import time

        def subject(megabytes=0):
            held = b"x" * (megabytes << 20)
            time.sleep(0.5 if held else 0)
            return len(held) >> 20
    """,
    "javascript": """
        export async function subject({ megabytes = 0 }) {
          const held = new Uint8Array(megabytes << 20).fill(1);
          await new Promise((wake) => setTimeout(wake, held.length ? 500 : 0));
          return held.length >> 20;
        }
    """,
}


def holder(language, limit):
    parameters = {"megabytes": {"type": "integer", "minimum": 0, "default": 0}}
    code = HOLD[language]
    return spec(language, code, parameters=parameters, limits={"memory_mb": limit})


def test_the_default_is_three_gigabytes(crib):
    assert crib.run("config", "get", "memory_budget_mb") == 3072


@linux_only
@pytest.mark.parametrize("language", HOLD)
def test_calls_past_it_wait_or_are_refused_and_the_memory_comes_back(crib, language):
    crib.install(holder(language, limit=200))
    crib.run("config", "set", "memory_budget_mb", BUDGET)
    served = Served(crib)
    served.answer("subject")
    before = megabytes(served.process.pid, "VmHWM")
    replies = [served.begin("subject", {"megabytes": 100}) for _ in range(10)]
    outcomes = {(each["error"] or {}).get("code") for each in map(served.finish, replies)}
    assert None in outcomes and outcomes <= {None, "OUT_OF_MEMORY"}
    assert megabytes(served.process.pid, "VmHWM") < before + BUDGET * 1.5
    assert served.answer("subject", {"megabytes": 150}) == 150


def test_one_call_may_use_its_own_limit_where_that_is_more(crib):
    crib.install(holder("python", limit=512))
    crib.run("config", "set", "memory_budget_mb", BUDGET)
    assert crib.answer("subject", {"megabytes": 400}) == 400
    assert crib.error("subject", {"megabytes": 600})["code"] == "OUT_OF_MEMORY"


def test_a_call_that_waits_for_another_tool_is_not_stuck_behind_itself(crib):
    crib.install(holder("python", limit=512))
    code = """
        import toolcrib

        def outer(text):
            held = b"x" * (len(text) << 20)
            return toolcrib.call("subject", megabytes=len(held) >> 20)
    """
    crib.install(spec("python", code, "outer", permissions={"tools": ["subject"]}))
    crib.run("config", "set", "memory_budget_mb", BUDGET)
    assert crib.answer("outer", {"text": "x" * 20}) == 20
    error = crib.call("outer", {"text": "x" * 300})["error"]
    assert error["code"] == "OUT_OF_MEMORY"
