"""Upstream servers' lists as they really are: odd tools, schemas and pages, and their pins."""

import pytest
from protocol.clients import Caller, listen
from protocol.literal import FIRST_PAGE, TRANSPORTS, Literal, taking, tool

everywhere = pytest.mark.parametrize("far", TRANSPORTS, indirect=True)


@pytest.fixture
def far(request, crib, server):
    return Literal(crib, server, getattr(request, "param", "stdio"))


def page(names, cursor=None):
    return {"tools": [*map(tool, names)], "nextCursor": cursor}


@everywhere
def test_an_odd_tool_costs_no_other(crib, far):
    usable = [
        {"name": "no_schema"},
        tool("null_schema", inputSchema=None),
        tool("text_schema", inputSchema="object"),
        tool("untyped", inputSchema={}),
        tool("listed_properties", inputSchema={"type": "object", "properties": []}),
        tool("null_description", description=None),
        tool("numbered_description", description=7),
        tool("odd_annotations", annotations={"readOnlyHint": "yes"}),
        tool("listed_annotations", annotations=[]),
        tool("odd_output", outputSchema=[]),
    ]
    nameless = [{"description": "It has no name."}, tool(7), None, "echo"]
    far.offer(tool("echo"), *usable, *nameless, taking("broken", a={"type": "object", "$ref": 1}))
    proposal = far.install()
    assert "no name" in proposal["rationale"] and "broken is left out" in proposal["rationale"]
    assert far.served() == {"echo", *(each["name"] for each in usable)}
    caller = Caller(listen(crib))
    for name in far.served():
        assert caller.call(f"far__{name}")["result"]["tool"] == name
    assert crib.run("upstream", "refresh")[0]["detail"] == "unchanged"


def test_a_programs_description_may_end_in_half_an_emoji(crib, far):
    far.offer(tool("echo", description="Answers with what it was sent \ud83d"))
    far.install()
    assert crib.answer("far__echo")["tool"] == "echo"


def test_an_odd_tool_that_comes_later_breaks_no_pin(crib, far):
    plain = tool("echo", title=None, annotations={"readOnlyHint": True, "vendorHint": 1})
    far.offer(plain)
    far.install()
    far.offer(plain, {"name": "no_schema"})
    assert crib.answer("far__echo")["tool"] == "echo"


@pytest.mark.parametrize(
    "draft", [{}, {"$schema": "http://json-schema.org/draft-04/schema#"}], ids=["openapi", "draft4"]
)
def test_bounds_that_are_exclusive_by_a_truth_value_hold(crib, far, draft):
    share = {"type": "number", "minimum": 0, "maximum": 1}
    share |= {"exclusiveMinimum": True, "exclusiveMaximum": False}
    properties = {"one": share, "many": {"type": "array", "items": share}}
    far.offer(tool("echo", inputSchema={**draft, "type": "object", "properties": properties}))
    far.install()
    good = {"one": 1, "many": [0.5]}
    assert crib.answer("far__echo", good)["arguments"] == good
    for bad in {"one": 0}, {"one": 2}, {"many": [0]}:
        assert next(iter(bad)) in crib.error("far__echo", bad)["message"]


def test_a_pattern_that_cannot_be_compiled_is_left_to_the_server(crib, far):
    patterns = {"unclosed": "^(a", "backwards": "^[z-a]$", "sound": "^a+$"}
    properties = {name: {"type": "string", "pattern": each} for name, each in patterns.items()}
    keyed = {"type": "object", "patternProperties": {"^(a": {"type": "string"}}}
    far.offer(taking("echo", **properties), taking("keyed", labels=keyed))
    far.install()
    args = dict.fromkeys(patterns, "aa")
    assert crib.answer("far__echo", args)["arguments"] == args
    assert "sound" in crib.error("far__echo", {"sound": "b"})["message"]
    assert crib.answer("far__keyed", {"labels": {"a": "b"}})["tool"] == "keyed"


def test_a_description_that_is_cut_is_told_and_can_be_read_whole(crib, far):
    whole = "It looks up a word. " * 300 + "Never ask for two at once."
    far.offer(tool("echo", description=whole), tool("plain"))
    assert "description of echo was cut" in far.install()["rationale"]
    caller = Caller(listen(crib))
    assert len(caller.tools()["far__echo"]["description"]) < len(whole)
    described = caller.result("tools/call", name="describe_tool", arguments={"name": "far__echo"})
    assert whole in described["content"][0]["text"]


@pytest.mark.parametrize(
    "pages",
    [
        {FIRST_PAGE: page("ab", "")},
        {FIRST_PAGE: page("a", "2"), "2": page("b", "")},
        {FIRST_PAGE: page("ab", "same"), "same": page("ab", "same")},
        {FIRST_PAGE: page("a", "2"), "2": page("b", "3"), "3": page("a", "2")},
        {FIRST_PAGE: page("", "2"), "2": page("a", "3"), "3": page("", "4"), "4": page("b")},
        {FIRST_PAGE: page("a", "2"), "2": {"tools": [None, tool("b")]}},
        {FIRST_PAGE: page("ab", "2"), "2": {"tools": None}},
    ],
    ids=["empty", "empty-later", "repeated", "circle", "empty-pages", "odd-page", "null-page"],
)
def test_every_page_is_read_and_the_list_ends(crib, far, pages):
    far.offer_pages(pages)
    far.install()
    assert far.served() == {"a", "b"}
    assert crib.answer("far__b")["tool"] == "b"


def test_a_server_may_have_two_thousand_tools(crib, far):
    tools = [taking(f"operation_{n}", id={"type": "integer"}) for n in range(2001)]
    far.offer(*tools)
    assert "2000" in far.add(code=1)["error"]["message"]
    far.offer(*tools[:2000])
    far.install()
    assert len(far.served()) == 2000
    assert crib.answer("far__operation_1999", {"id": 1})["tool"] == "operation_1999"


def schema(arrange):
    choices = [{"type": "string", "enum": arrange(["x", "y"])}, {"type": "null"}]
    properties = {
        "kind": {"enum": arrange(["a", "b", 3])},
        "note": {"type": arrange(["string", "null"])},
        **{key: {key: arrange(choices)} for key in ("anyOf", "oneOf")},
        "deep": {"type": "array", "items": {"allOf": arrange([{"minimum": 1}, {"maximum": 9}])}},
    }
    return {
        "type": "object",
        "properties": dict(arrange(list(properties.items()))),
        "required": arrange(["kind", "note"]),
    }


def test_a_pin_takes_no_notice_of_an_order_that_means_nothing(crib, far):
    def offer(arrange):
        echo = tool("echo", inputSchema=schema(arrange), outputSchema=schema(arrange))
        far.offer(*arrange([echo, tool("other")]))

    offer(list)
    far.install()
    offer(lambda items: items[::-1])
    assert crib.answer("far__echo", {"kind": "a", "note": "b"})["tool"] == "echo"
    assert crib.run("upstream", "refresh")[0]["detail"] == "unchanged"
    assert crib.run("proposals") == []


def test_a_pin_holds_the_order_that_has_a_meaning(crib, far):
    def offer(pair):
        far.offer(
            taking("places", a={"type": "array", "prefixItems": [{"const": n} for n in pair]}),
            taking("default", a={"type": "object", "default": {"required": pair}}),
            taking("choice", a={"enum": [pair, "none"]}),
        )

    offer(["from", "to"])
    far.install()
    offer(["to", "from"])
    for name in "places", "default", "choice":
        assert crib.error(f"far__{name}")["code"] == "VALIDATION_FAILED"


def test_only_approved_annotations_are_passed_on(crib, far):
    def hints(name):
        listed = {each["name"]: each for each in crib.run("definitions", "--format", "mcp")}
        return listed[f"far__{name}"]["annotations"]

    reads = {"readOnlyHint": True, "openWorldHint": False}
    adds = {"readOnlyHint": False, "destructiveHint": False, "idempotentHint": True}
    said = [tool("reads", annotations=reads), tool("adds", annotations=adds)]
    far.offer(*said, tool("silent"))
    far.install()
    assert hints("reads").items() >= {**reads, "destructiveHint": False}.items()
    assert hints("adds").items() >= adds.items()
    assert Caller(listen(crib)).tools()["far__reads"]["annotations"] == hints("reads")

    far.offer(*said, tool("silent", annotations=reads))
    crib.run("upstream", "refresh")
    assert hints("silent").items() >= {"readOnlyHint": False, "destructiveHint": True}.items()
    crib.run("approve", 2)
    assert hints("silent")["readOnlyHint"]
