"""Every runtime is held to its time, its memory, and the caps on what it prints and returns."""

import pytest
from runtimes.specs import workflows_too


@workflows_too
@pytest.mark.parametrize("action", ["spin", "sleep"])
def test_the_time_limit_ends_a_call(crib, install_probe, action):
    error = install_probe(limits={"timeout_s": 1}).error(action)
    assert error["code"] == "TIMEOUT"


def test_the_memory_limit_ends_a_call(install_probe, runtime):
    # With more, a script meets the limit of its variables first.
    most = 40 if runtime == "bash" else 64
    error = install_probe(limits={"memory_mb": most}).error("hoard")
    assert error["code"] == "OUT_OF_MEMORY"
    assert f"{most} MB" in error["message"]


def test_long_logs_are_cut(probe):
    result = probe.call("print", 4)
    assert result["status"] == "success"
    assert 64 << 10 < len(result["logs"]) < 65 << 10
    assert result["logs"].endswith("more bytes of output were dropped]")


def test_a_flood_of_output_is_an_error(probe):
    error = probe.error("print", 300)
    assert (error["code"], error["message"]) == (
        "EXECUTION_FAILED",
        "the tool printed more than 16 MB",
    )


def test_a_result_may_be_large_but_not_huge(probe):
    assert len(probe.answer("inflate", 1)["text"]) == 1 << 20
    assert "8 MB" in probe.error("inflate", 9)["message"]
