"""A large result comes as its beginning, its shape and a way to the rest."""

import json

import pytest
from agents.reading import IMAGE, SHOWING_STRUCTURED, read, reply, size, text
from harness.agent import MODES, Agent
from harness.served import Served
from harness.specs import read_files, tool
from protocol.clients import Caller, announcement

LARGEST = 50_000
VALUES = {
    "rows": "[{'id': number, 'name': f'row {number}'} for number in range(5000)]",
    "text": "'é😀\"\\\\\\n' * 20_000",
    "control": "'\\x01' * 60_000",
    "keys": "{f'key {number}': number for number in range(9000)}",
    "under": "'x' * 49_000",
    "blocks": f"[{{'type': 'text', 'text': 'word ' * 20_000}}, {IMAGE}]",
    "printed": "print('line\\n' * 12_000) or 'done'",
    "error": "fail('why ' * 20_000)",
}
CODE = "\n".join(
    [
        "import toolcrib",
        "def large(kind):",
        *(f"    if kind == {kind!r}:\n        return {value}" for kind, value in VALUES.items()),
        "def fail(why):",
        "    raise toolcrib.ToolError('INVALID_INPUT', 'No.', details={'why': why})",
    ]
)
LARGE = tool(CODE, parameters={"kind": {"type": "string", "required": True}}, returns={})
ROWS = {"kind": "rows"}


@pytest.fixture(scope="module")
def library(shared_crib):
    shared_crib.install(LARGE)
    return shared_crib


@pytest.fixture(scope="module")
def served(library):
    return Served(library)


def gathered(served, cut):
    """All the text of a result, by the calls that the answers name."""
    whole, rest = cut["beginning"], cut["rest"]
    while rest:
        answer = reply(served, rest["tool"], rest["arguments"])
        assert size(answer) <= LARGEST
        part = json.loads(text(answer))
        whole, rest = whole + part["text"], part["rest"]
    assert len(whole.encode()) == cut["bytes"]
    return whole


@pytest.mark.parametrize("kind", ["rows", "text", "control", "keys"])
def test_the_model_gets_a_beginning_and_can_gather_the_rest(served, kind):
    answer = reply(served, "large", {"kind": kind})
    assert size(answer) <= LARGEST
    whole = gathered(served, json.loads(text(answer))["cut"])
    result = answer["structuredContent"]["result"]
    assert (whole if isinstance(result, str) else json.loads(whole)) == result


def test_the_shape_has_the_count_and_the_fields(served):
    shown = read(served, "call_tool", {"name": "large", "arguments": ROWS})
    assert shown["status"] == "success" and len(json.dumps(shown)) < 10_000
    assert shown["cut"]["shape"] == {"array_of": 5000, "first": {"id": "number", "name": "string"}}
    assert "run_code" in shown["cut"]["note"]


def test_a_result_under_the_limit_comes_whole(served):
    assert read(served, "large", {"kind": "under"})["result"] == "x" * 49_000


def test_much_printing_does_not_hide_a_small_result(served):
    answer = reply(served, "large", {"kind": "printed"})
    assert size(answer) <= LARGEST and json.loads(text(answer))["result"] == "done"


def test_a_large_error_is_still_an_error_with_its_code(served):
    answer = reply(served, "large", {"kind": "error"})
    assert answer["isError"] and size(answer) <= LARGEST and "INVALID_INPUT" in text(answer)


def test_long_text_is_cut_beside_an_image_that_is_not(served):
    answer = reply(served, "large", {"kind": "blocks"})
    assert IMAGE in answer["content"] and size(answer) <= LARGEST
    assert gathered(served, json.loads(text(answer))) == "word " * 20_000


def test_what_code_computes_is_cut_too(served):
    cut = read(served, "run_code", {"code": "list(range(20_000))"})["cut"]
    assert json.loads(gathered(served, cut)) == list(range(20_000))


@pytest.mark.anyio
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("client", SHOWING_STRUCTURED)
async def test_a_client_that_shows_structured_content_gets_it_cut(library, client, mode):
    async with Agent(library, mode, client) as agent:
        shown = await agent.use("large", ROWS)
        assert len(json.dumps(shown)) < 10_000
        part = await agent.use("get_run", shown["cut"]["rest"]["arguments"])
    assert "row 500" in part["text"]


def test_any_offset_gives_whole_characters_or_an_error(served):
    cut = read(served, "large", {"kind": "text"})["cut"]
    number = cut["rest"]["arguments"]["id"]
    within = served.call("get_run", {"id": number, "offset": 3})
    assert (within["offset"], within["text"][0]) == (2, "😀")
    beyond = served.call("get_run", {"id": number, "offset": 2**63 - 1})
    assert (beyond["text"], beyond["rest"]) == ("", None)
    assert served.error("get_run", {"id": number, "offset": -1})["code"] == "OUT_OF_RANGE"
    assert "again" in served.error("get_run", {"id": number + 99, "offset": 0})["suggestion"]


def test_the_rest_is_for_its_caller_alone(crib):
    crib.install(LARGE)
    own, other = (crib.run("token", "add", name)["token"] for name in ("own", "other"))
    url = announcement(crib)["url"]
    answer = Caller(url, token=own).result("tools/call", name="large", arguments=ROWS)
    rest = json.loads(text(answer))["cut"]["rest"]["arguments"]
    assert "row 500" in Caller(url, token=own).call("get_run", **rest)["text"]
    for args in (rest, {"id": rest["id"]}):
        assert "row" not in json.dumps(Caller(url, token=other).call("get_run", **args))
        assert "row" not in json.dumps(Served(crib, name="own").error("get_run", args))


def test_with_recording_off_the_rest_is_kept_and_never_written(crib):
    crib.install(LARGE)
    crib.run("recording", "large", "off")
    served = Served(crib)
    assert "row 4321" in gathered(served, read(served, "large", ROWS)["cut"])
    assert not any(b"row 4321" in content for content in read_files(crib.home).values())
