"""A call's arguments, and the shape of its result."""

import pytest
from harness.specs import NUMBER, tool

ECHO = tool(
    "def echo(**given):\n    print('it ran')\n    return given",
    parameters={
        "text": {"type": "string", "required": True, "maxLength": 20},
        "limit": {"type": "integer", "default": 10, "minimum": 1, "maximum": 50},
        "order": {"type": "string", "enum": ["up", "down"]},
        "rows": {
            "type": "array",
            "items": {"type": "object", "properties": {"id": {"type": "integer"}}},
        },
        "anything": {"description": "Any JSON."},
    },
)


@pytest.fixture(scope="module")
def echo(shared_crib):
    shared_crib.install(ECHO)
    return lambda **args: shared_crib.call("echo", args)


def test_a_result_has_the_documented_shape_and_defaults_are_filled_in(echo):
    result = echo(text="a")
    assert (result["status"], result["result"]) == ("success", {"text": "a", "limit": 10})
    assert (result["warnings"], result["logs"]) == ([], "it ran\n")
    assert result["tool_version"] == "1.0.0"
    assert result["execution_time"] > 0
    assert result["memory_used"] > 1 << 20


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        ({}, {"code": "MISSING_PARAMETER", "parameter": "text"}),
        ({"text": 1}, {"code": "INVALID_TYPE", "parameter": "text", "expected_type": "string"}),
        ({"text": "a", "limit": 1.5}, {"code": "INVALID_TYPE", "expected_type": "integer"}),
        ({"text": "a", "limit": True}, {"code": "INVALID_TYPE", "parameter": "limit"}),
        ({"text": "a", "limit": 51}, {"code": "OUT_OF_RANGE", "allowed_range": "1 to 50"}),
        ({"text": "a" * 21}, {"code": "OUT_OF_RANGE", "parameter": "text"}),
        ({"text": "a", "order": "left"}, {"parameter": "order"}),
        ({"text": "a", "rows": [{"id": 1}, {"id": "x"}]}, {"code": "INVALID_TYPE"}),
        ({"text": "a", "limt": 1}, {"code": "INVALID_INPUT", "parameter": "limt"}),
    ],
)
def test_wrong_arguments_are_refused_before_any_code_runs(echo, args, expected):
    result = echo(**args)
    assert {key: result["error"].get(key) for key in expected} == expected
    assert (result["status"], result["result"], result["logs"]) == ("error", None, "")


def test_a_whole_number_written_with_a_point_arrives_as_an_integer(echo):
    assert repr(echo(text="a", limit=3.0)["result"]["limit"]) == "3"


def test_values_go_in_and_come_back_unchanged(echo):
    texts = ["", '\0\r\n\t"\\', "é😀\u2028", "~/notes", "$PROJECT"]
    numbers = [0.1, 1e300, 5e-324, 0.30000000000000004, 2**53 + 1, -(2**63), 2**64 - 1]
    value = {"z": texts, "a": numbers, "": [None, True, {}, []]}
    back = echo(text="a", anything=value)["result"]["anything"]
    assert back == value
    assert list(back) == list(value)


def test_warnings_errors_async_and_sibling_modules(crib):
    code = """
        import asyncio, toolcrib
        from parts.halving import half

        async def halve(number):
            await asyncio.sleep(0)
            if number < 0:
                raise toolcrib.ToolError("NEGATIVE", "Too low.", parameter="number")
            if number % 2:
                toolcrib.warn("Rounded down.")
            toolcrib.log("halving", number)
            return "zero" if number == 0 else half(number)
    """
    files = {"parts/halving.py": "def half(number):\n    return number // 2\n"}
    crib.install(
        tool(code, parameters={"number": NUMBER}, returns={"type": "integer"}, files=files)
    )
    odd = crib.call("halve", {"number": 5})
    assert (odd["status"], odd["result"], odd["warnings"]) == ("partial", 2, ["Rounded down."])
    assert "halving 5" in odd["logs"]
    error = crib.error("halve", {"number": -1})
    assert (error["code"], error["message"], error["parameter"]) == (
        "NEGATIVE",
        "Too low.",
        "number",
    )
    assert crib.error("halve", {"number": 0})["code"] == "VALIDATION_FAILED"


def test_an_integer_too_large_for_json_readers_is_never_rounded_silently(crib):
    code = "def digits(number, power=1):\n    return str(number) if power == 1 else number**2"
    crib.install(tool(code, parameters={"number": NUMBER, "power": {"type": "integer"}}))
    assert "the limit of 64 bits" in crib.error("digits", {"number": 10**25 + 1})["message"]
    assert crib.answer("digits", {"number": 2**32 - 1, "power": 2}) == (2**32 - 1) ** 2
    assert crib.error("digits", {"number": 2**32, "power": 2})["code"] == "DATA_FORMAT_ERROR"
