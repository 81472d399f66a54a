"""`allowAny`, `flexibleArg` and `blockedProperties` in the schema of a context.yaml's tool."""

import json
from urllib.parse import parse_qs, urlsplit

from exchange.sources import install_context, reasons, strings, write_context

OPTIONS = {"allowAny", "flexibleArg", "blockedProperties"}


def served_schemas(crib):
    return {each["name"]: each["inputSchema"] for each in crib.run("definitions")}


def test_a_command_takes_arguments_that_its_schema_does_not_list(crib):
    crib.env["STAGE"] = "test"
    args = ["%s|", "{{name}}", "{{colour}}", "{{size:-small}}", "${STAGE}", "${fixed}"]
    commands = [
        {"cmd": "printf", "args": [*args, {"name": "-v", "when": "{{loud}}"}]},
        {"cmd": "sh", "args": ["-c", "printf %s {{colour}}; touch ran"]},
    ]
    blocking = strings("name") | {"blockedProperties": ["force"]}
    tools = [
        {"id": "open", "schema": blocking | {"allowAny": True}, "commands": commands},
        {"id": "packed", "schema": blocking | {"flexibleArg": "more"}, "commands": commands},
    ]
    assert install_context(crib, tools, variables={"fixed": "file"}) == {"open": "", "packed": ""}
    schemas = served_schemas(crib)
    assert not OPTIONS & {*schemas["open"], *schemas["packed"]}
    assert "more" in schemas["packed"]["properties"]

    blocked = [("open", {"force": 1}), ("packed", {"more": {"force": False}})]
    for name, arguments in [*blocked, ("packed", {"more": '{"force": null}'})]:
        error = crib.error(name, arguments)
        assert error["code"] == "INVALID_INPUT" and "force" in error["message"]
    assert not (crib.project / "ran").exists()

    colour = "red; echo $HOME"
    more = {"colour": colour, "loud": True, "STAGE": "live", "fixed": "caller"}
    for name, arguments in [
        ("open", more),
        ("packed", {"more": more | {"name": "packed"}}),
        ("packed", {"more": json.dumps(more)}),
    ]:
        output = crib.answer(name, {"name": "a", **arguments})["output"]
        assert output == f"a|{colour}|small|test|file|-v|{colour}"
    assert crib.answer("open")["output"] == "small|test|file|"


def test_an_unlisted_argument_chooses_neither_the_program_nor_the_host(crib, server):
    schema = {"allowAny": True, "required": []}
    tools = [
        {"id": "start", "schema": schema, "commands": [{"cmd": "{{program}}"}]},
        {"id": "fetch", "type": "http", "schema": schema, "requests": [{"url": "{{address}}"}]},
    ]
    report = crib.run("import", write_context(crib, tools), "--approve")
    assert "choose the program" in reasons(report)["context.yaml"]
    assert crib.error("fetch", {"address": server.route("/")})["code"] == "PERMISSION_DENIED"
    assert server.requests == []


def test_a_missing_secret_is_not_taken_for_an_argument(crib, server):
    request = {"url": server.url("/"), "headers": {"Authorization": "Bearer ${API_TOKEN}"}}
    tool = {"id": "me", "type": "http", "schema": {"allowAny": True}, "requests": [request]}
    assert "toolcrib secret set API_TOKEN" in install_context(crib, [tool])["me"]


def test_a_request_carries_the_arguments_that_no_placeholder_takes(crib, server):
    crib.env["API_TOKEN"] = "made-up-value"
    url, headers = server.route("/items/7", {}), {"Authorization": "${API_TOKEN}"}
    url = url.replace("/items/7", "/items/{{id}}")
    requests = [
        {"url": url, "headers": headers, "query": {"format": "json"}},
        {"url": url, "method": "POST", "body": {"format": "json"}},
    ]
    schema = strings("id", "note") | {"allowAny": True, "blockedProperties": ["admin"]}
    install_context(crib, [{"id": "item", "type": "http", "schema": schema, "requests": requests}])
    assert crib.error("item", {"id": "7", "admin": True})["code"] == "INVALID_INPUT"
    crib.answer("item", {"id": "7", "note": "a&b", "page": 2, "format": "xml"})
    got, posted = server.requests
    query = parse_qs(urlsplit(got.path).query)
    assert query == {"format": ["json"], "note": ["a&b"], "page": ["2"]}
    assert json.loads(posted.body) == {"format": "json", "note": "a&b", "page": 2}
    crib.answer("item", {"id": "7", "API_TOKEN": "the caller's"})
    assert server.requests[2].headers["Authorization"] == "made-up-value"


def test_a_packed_argument_does_not_get_round_the_schema(crib, server):
    schema = {"properties": {"mode": {"enum": ["read"]}}, "flexibleArg": "more"}
    request = {"url": server.route("/"), "query": {"mode": "{{mode}}", "page": "{{page}}"}}
    install_context(crib, [{"id": "get", "type": "http", "schema": schema, "requests": [request]}])
    crib.answer("get", {"mode": "read", "more": {"page": 2}})
    crib.call("get", {"more": {"mode": "erase"}})
    assert crib.error("get", {"more": '{"page": 2'})["parameter"] == "more"
    assert server.requests[0].path == "/?mode=read&page=2"
    assert not any("erase" in request.path for request in server.requests)
