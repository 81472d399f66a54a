"""What real clients send, strip and show."""

import json
import queue
import threading

import pytest
from agents.reading import IMAGE, SHOWING_STRUCTURED, listed, reply, text
from harness.agent import FIXED, MODES, Agent
from harness.crib import PATIENCE
from harness.served import Served
from harness.specs import TEXT, shout, tool, write_files

LONG = "a_name_that_goes_on_for_longer_than_some_clients_take"
SHAPES = {
    "type": "object",
    "properties": {
        "rows": {"type": "array"},
        "options": {"type": "object"},
        "maybe": {"anyOf": [{"type": "array"}, {"type": "null"}]},
        "referred": {"$ref": "#/$defs/row"},
        "either": {"type": ["array", "string"]},
        "anything": {},
        "wait_for_previous": {"type": "boolean"},
    },
    "$defs": {"row": {"type": "object"}},
}


@pytest.fixture(scope="module")
def library(shared_crib):
    shared_crib.install(shout())
    shared_crib.install(tool("def echo(**given):\n    return given", parameters=SHAPES))
    shared_crib.install(tool(f"def picture():\n    return {IMAGE}"))
    for end in "12":
        shared_crib.install(tool(f"def {LONG}{end}():\n    return {end}"))
    return shared_crib


@pytest.fixture(scope="module")
def served(library):
    return Served(library)


def test_a_clients_own_parameter_is_dropped_unless_the_tool_has_it(served):
    own = {"wait_for_previous": True}
    assert served.answer("shout", {"text": "a"} | own) == "A"
    assert served.answer("call_tool", {"name": "shout", "arguments": {"text": "a"}} | own) == "A"
    assert served.call("search_tools", {"query": "capital letters"} | own)["tools"]
    assert served.answer("run_code", {"code": "1"} | own) == 1
    assert served.propose(shout("text.upper() + ''") | own)["state"] == "pending"
    assert served.answer("echo", own) == own
    assert served.answer("call_tool", {"name": "echo"} | own) == {}


def test_json_text_is_read_where_the_schema_takes_no_string(library, served):
    values = {"rows": [1], "options": {"a": "[2]"}, "maybe": [], "referred": {"b": None}}
    left = {"either": "[1]", "anything": "{}"}
    sent = {name: json.dumps(value) for name, value in values.items()} | left
    assert served.answer("echo", sent) == values | left
    through = {"name": "echo", "arguments": json.dumps(sent)}
    assert served.answer("call_tool", through) == values | left
    assert library.answer("echo", sent) == values | left
    assert served.answer("shout", {"text": '["a"]'}) == '["A"]'


@pytest.mark.parametrize("rows", ["{}", "[1", "1", "", "[" * 500 + "]" * 500])
def test_other_text_is_still_of_the_wrong_type(served, rows):
    error = served.error("echo", {"rows": rows})
    assert (error["code"], error["parameter"]) == ("INVALID_TYPE", "rows")


@pytest.fixture(scope="module")
def exchange(library):
    """Sends the bytes of a line, and gives the next reply."""
    process, replies = library.start("serve"), queue.Queue()

    def listen():
        for line in process.stdout:
            replies.put(json.loads(line))

    def exchange(line):
        process.stdin.buffer.write(line + b"\n")
        process.stdin.flush()
        return replies.get(timeout=PATIENCE / 10)

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    client = {"name": "by-hand", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    request = {"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello}
    exchange(json.dumps(request).encode())
    print(
        '{"jsonrpc": "2.0", "method": "notifications/initialized"}', file=process.stdin, flush=True
    )
    yield exchange
    process.stdin.close()
    listener.join(PATIENCE)


def calling(value):
    return b'"method": "tools/call", "params": {"name": "shout", "arguments": {"text": %s}}' % value


UNREADABLE = {
    "half an emoji": calling(rb'"\ud83d"'),
    "NaN": calling(b"NaN"),
    "a huge number": calling(b"1e999"),
    "not UTF-8": calling(b'"\xff"'),
    "a bare tab": calling(b'"\t"'),
    "too deep": calling(b"[" * 5000 + b"]" * 5000),
    "a missing bracket": calling(b"[1"),
    "parameters as text": b'"method": "tools/call", "params": "shout"',
    "a method that is a number": b'"method": 5',
    "no method": b'"params": {}',
}


@pytest.mark.parametrize(
    "form",
    [b'{"jsonrpc": "2.0", "id": 7, %s}', b'{"jsonrpc": "2.0", %s, "id": 7}'],
    ids=["id first", "id last"],
)
@pytest.mark.parametrize("fault", UNREADABLE)
def test_a_request_that_cannot_be_read_gets_an_error_and_the_next_an_answer(exchange, form, fault):
    refused = exchange(form % UNREADABLE[fault])
    assert (refused["id"], refused["error"]["code"]) == (7, -32600), refused
    answered = exchange(form % calling(b'"a"'))
    assert answered["result"]["structuredContent"]["result"] == "A"


def test_no_schema_is_large_enough_to_be_stripped_and_the_rules_are_in_view(served):
    tools = listed(served)
    for name in FIXED:
        assert len(json.dumps(tools[name]["inputSchema"], separators=(",", ":"))) < 4500, name
    for word in ("permissions", "example", "numpy", "npm", "native-python", "secret"):
        assert word in tools["propose_tool"]["description"]


@pytest.mark.anyio
async def test_the_first_line_of_the_instructions_stands_alone(library):
    async with Agent(library) as agent:
        first, *rest = agent.client.instructions.splitlines()
    assert len(first) <= 250 and "search_tools" in first and "propose_tool" in first
    assert "call_tool" in "".join(rest)


def test_a_wait_for_the_reviewer_ends_before_the_client_gives_up(crib):
    served = Served(crib.with_env(TOOLCRIB_WAITING_AFTER_S="0.3"))
    proposal = served.propose(shout())
    assert served.call("get_proposal", {"id": proposal["id"], "wait_s": 300})["state"] == "pending"


@pytest.mark.anyio
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("client", [*SHOWING_STRUCTURED, "opencode"])
async def test_an_image_reaches_the_model_once(library, client, mode):
    async with Agent(library, mode, client) as agent:
        answer = await agent.client.call_tool("picture", {})
    assert [block.data for block in answer.content] == [IMAGE["data"]]
    if client in SHOWING_STRUCTURED:
        assert answer.structured_content is None
    else:
        assert answer.structured_content["result"] == IMAGE


@pytest.mark.parametrize("client", SHOWING_STRUCTURED)
def test_a_client_that_shows_structured_content_gets_the_short_text_there(library, served, client):
    named = Served(library, name=client)
    for name, args in [
        ("describe_tool", {"name": "shout"}),
        ("search_tools", {"query": "capital letters"}),
        ("get_proposal", {"id": 1}),
    ]:
        answer = reply(named, name, args)
        assert answer["structuredContent"] == json.loads(text(answer))
        assert answer["structuredContent"] != served.call(name, args)
    assert named.answer("shout", {"text": "a"}) == "A"
    assert "outputSchema" in listed(served)["shout"]
    assert "outputSchema" not in listed(named)["shout"]


@pytest.mark.parametrize("client", ["gemini-cli-mcp-client", "cursor-vscode"])
def test_long_names_are_shortened_for_the_clients_that_need_it(library, served, client):
    named = Served(library, name=client)
    short = [name for name in listed(named) if name.startswith(LONG[:41])]
    assert [len(name) for name in short] == [50, 50]
    assert [named.answer(name) for name in short] == [1, 2]
    assert named.answer(f"{LONG}1") == 1
    assert f"{LONG}1" in listed(served)


def test_a_shortened_name_works_as_a_fixed_tools_argument(library):
    named = Served(library, name="cursor-vscode")
    short = next(name for name in listed(named) if name.startswith(LONG[:41]))
    assert named.answer("call_tool", {"name": short}) == 1
    assert "error" not in named.call("describe_tool", {"name": short})


def test_a_shortened_name_does_not_get_round_a_profile(library):
    short = next(
        name for name in listed(Served(library, name="cursor")) if name.startswith(LONG[:41])
    )
    library.run("profile", "set", "narrow", "--deny", f"{LONG}1")
    assert Served(library, "--profile", "narrow", name="cursor").error(short)


@pytest.mark.parametrize("folder", ["$PROJECT", "$PROJECT/data"])
def test_a_denial_for_want_of_a_project_says_so(crib, folder):
    code = "def show(path):\n    return open(path).read()"
    crib.install(tool(code, parameters={"path": TEXT}, permissions={"read": [folder]}))
    for place in (crib.user, crib.project):
        write_files(place, {"data/a.txt": "found"})
    args = {"path": "data/a.txt"}
    assert Served(crib).answer("show", args) == "found"
    # A client with no folder open starts in the home, and passes its variable on as it is.
    crib.project = crib.user
    for options in ([], ["--project", "${workspaceFolder}"]):
        error = Served(crib, *options).error("show", args)
        assert error["code"] == "PERMISSION_DENIED", error
        assert "no $PROJECT" in error["message"] and "--project" in error["suggestion"], error
