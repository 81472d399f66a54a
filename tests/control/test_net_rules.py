"""Grants of a host by method and path."""

import pytest
from control.scripts import CODE_RUNTIMES, script, scripted
from control.websocket_server import WebSocketServer
from harness.loopback import Reply
from harness.served import Served

DENIED = "PERMISSION_DENIED"


def narrow(crib, name, *rules):
    crib.run("revoke", name, "--net", "127.0.0.1")
    for rule in rules:
        crib.run("grant", name, "--net", rule)


@pytest.fixture
def send(crib, server):
    """Sends a request under a few rules. Gives its error's code, or None."""
    rules = ["GET {}/repos/*", "POST,PUT {}/repos/*/issues", "GET {}/status"]
    narrow(crib, "python", *(rule.format(server.host) for rule in rules))
    served = Served(crib)

    def send(method, path, **options):
        text = f"toolcrib.http.request({method!r}, {server.url(path)!r}, **{options!r})"
        return (served.call("python", {"text": text})["error"] or {}).get("code")

    return send


@pytest.mark.parametrize("runtime", CODE_RUNTIMES, indirect=True)
def test_each_runtime_is_held_to_the_method_and_the_path(crib, server, runtime):
    narrow(crib, runtime, f"GET {server.host}/open/*")
    inside, outside = server.route("/open/a", "fine"), server.route("/closed", "private")
    assert crib.answer(*script(runtime, ("get", inside))) == "fine"
    assert crib.error(*script(runtime, ("get", outside)))["code"] == DENIED
    error = crib.error(*script(runtime, ("post", inside, "x")))
    assert error["code"] == DENIED and "POST" in str(error)
    assert [(each.method, each.path) for each in server.requests] == [("GET", "/open/a")]


def test_what_a_rule_names_is_sent(send, server):
    allowed = [
        ("GET", "/repos/a"),
        ("GET", "/repos/a/b/c"),
        ("GET", "/repos/a%20b"),
        ("GET", "/status?page=2&next=/admin"),
        ("GET", "/admin/../status"),
        ("POST", "/repos/a/issues"),
        ("PUT", "/repos/a/b/issues"),
    ]
    assert [request for request in allowed if send(*request)] == []
    assert len(server.requests) == len(allowed)
    assert server.requests[4].path == "/status"


def test_another_method_or_path_is_refused_however_it_is_spelled(send, server):
    refused = [
        ("DELETE", "/repos/a"),
        ("delete", "/repos/a"),
        ("HEAD", "/repos/a"),
        ("POST", "/repos/a"),
        ("POST", "/repos/a/issues/1"),
        ("POST", "/repos/a?then=/issues"),
        ("POST", "/repos/a#/issues"),
        ("GET", "/"),
        ("GET", "/repository"),
        ("GET", "/status/more"),
        ("GET", "/v2/repos/a"),
        ("GET", "/REPOS/a"),
        ("GET", "/repos/../admin"),
        ("GET", "/repos/%2e%2E/admin"),
        ("GET", "/repos/..%2Fadmin"),
        ("GET", "/repos/%252e%252e%252fadmin"),
        ("GET", "/repos/..\\admin"),
        ("GET", "/repos/..%5Cadmin"),
    ]
    assert [request for request in refused if send(*request) != DENIED] == []
    assert server.requests == []


def test_a_method_override_counts_as_that_method(send, server):
    issues = "/repos/a/issues"
    for header in ("X-HTTP-Method-Override", "x-http-method", "X-Method-Override"):
        assert send("POST", issues, headers={header: "delete"}) == DENIED, header
    assert send("GET", "/repos/a?_method=DELETE") == DENIED
    assert send("POST", issues, data={"_method": "DELETE"}) == DENIED
    assert server.requests == []
    assert send("POST", issues, headers={"X-HTTP-Method-Override": "PUT"}) is None


def test_each_redirect_is_held_to_the_rules(send, server):
    for method, path, status, target, outcome in [
        ("GET", "/repos/old", 302, "/repos/new", None),
        ("GET", "/repos/old", 302, "/admin", DENIED),
        ("GET", "/repos/old", 301, "/repos/%2e%2e/admin", DENIED),
        # The first becomes a GET, and the second stays a POST.
        ("POST", "/repos/a/issues", 303, "/repos/new", None),
        ("POST", "/repos/a/issues", 307, "/repos/new", DENIED),
    ]:
        server.requests.clear()
        server.routes[path] = Reply("", status, {"Location": target})
        assert send(method, path) == outcome, (status, target)
        assert [each.path for each in server.requests] == [path] + [target] * (outcome is None)


def test_a_rule_holds_for_its_own_port_only(crib, server, other_server):
    narrow(crib, "python", f"GET {server.host}/*", f"POST {other_server.host}/*")
    assert crib.error(*script("python", ("post", server.url("/a"), "x")))["code"] == DENIED
    assert crib.error(*script("python", ("get", other_server.url("/a"))))["code"] == DENIED
    assert server.requests == other_server.requests == []


def test_listening_on_a_websocket_is_get_and_sending_is_post(crib):
    with WebSocketServer() as feed:
        narrow(crib, "python", f"GET {feed.host}/feed")
        assert crib.answer("python", feed.script()) == "hello"
        assert crib.error("python", feed.script("buy"))["code"] == DENIED
        crib.run("grant", "python", "--net", f"POST {feed.host}/feed")
        assert crib.answer("python", feed.script("sell")) == "hellosell"
        assert feed.messages == ["sell"]


def test_the_rules_hold_on_fixtures_too(crib):
    url = "https://tracker.test/tickets"
    example = {
        "args": script("python", ("post", url, "x"))[1],
        "http": [{"url": url, "method": "POST"}],
        "error": DENIED,
    }
    permissions = {"net": ["GET tracker.test/tickets"]}
    crib.propose(scripted("python", "reader", permissions=permissions, examples=[example]), code=0)


def test_a_rule_that_cannot_be_read_is_refused(crib):
    for rule in ("GET /repos", "GET,, a.test", "GET a.test/a b", "GET POST a.test"):
        assert crib.refusal("grant", "python", "--net", rule)["code"] == "INVALID_INPUT", rule
