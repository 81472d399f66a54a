"""Upstream servers on HTTP: their headers and their redirects."""

import pytest
from harness.loopback import Reply
from protocol.literal import Literal, message, text

KEY = "made-up-key-4417"


@pytest.fixture
def far(crib, server):
    return Literal(crib, server, "json")


def sent(server, header):
    return {request.headers[header] for request in server.requests}


def files_holding(crib, value):
    files = (path for path in crib.home.rglob("*") if path.is_file())
    return [path.name for path in files if value.encode() in path.read_bytes()]


@pytest.mark.parametrize("transport", ["json", "sse"])
def test_headers_go_with_every_request_beside_the_bearer_token(crib, server, transport):
    crib.run("secret", "set", "TEAM", stdin=KEY)
    crib.run("secret", "set", "TOKEN", stdin="made-up-token")
    headers = ["--header", "X-Region=zone=north", "--header", "X-Team=id ${TEAM}"]
    Literal(crib, server, transport).install(*headers, "--secret", "TOKEN")
    assert crib.answer("far__echo")["tool"] == "echo"
    assert sent(server, "X-Region") == {"zone=north"}
    assert sent(server, "X-Team") == {f"id {KEY}"}
    assert sent(server, "Authorization") == {"Bearer made-up-token"}


@pytest.mark.parametrize(
    ("header", "value", "secret"),
    [
        ("X-Api-Key", KEY, "MCP_FAR_X_API_KEY"),
        ("Authorization", f"Basic {KEY}", "MCP_FAR_AUTHORIZATION"),
        ("cookie", f"session={KEY}", "MCP_FAR_COOKIE"),
        ("Vendor.Token", KEY, "MCP_FAR_VENDOR_TOKEN"),
    ],
)
def test_a_literal_key_is_kept_only_as_a_secret(crib, server, far, header, value, secret):
    far.offer_replies(tell=message({"content": [text(f"You sent {value}.")]}))
    proposal = far.install("--header", f"{header}={value}")
    result = crib.call("far__tell")
    assert "You sent" in result["result"]
    assert sent(server, header) == {value}
    shown = [crib.run(*words) for words in (["audit"], ["runs"], ["upstream", "list"])]
    assert KEY not in str([proposal, result, shown, crib.raw("review", 1, "--code").stdout])
    assert [name for name in files_holding(crib, KEY) if not name.startswith("secrets")] == []

    crib.run("secret", "set", secret, stdin="another-made-up-key")
    crib.answer("far__echo")
    assert server.requests[-1].headers[header].endswith("another-made-up-key")


def test_an_addition_that_fails_leaves_the_live_servers_key(crib, server, far):
    def guarded(request):
        return far.answer(request) if request.headers["X-Api-Key"] == KEY else Reply(status=403)

    server.route("/mcp", guarded)
    far.install("--header", f"X-Api-Key={KEY}")
    assert "403" in far.add("--header", "X-Api-Key=a-mistyped-key", code=1)["error"]["message"]
    assert crib.answer("far__echo")["tool"] == "echo"
    assert "MCP_FAR_X_API_KEY_2" not in str(crib.run("secret", "list"))


def test_a_new_key_is_used_only_once_it_is_approved(crib, server, far):
    def key_of_a_call():
        crib.answer("far__echo")
        return server.requests[-1].headers["X-Api-Key"]

    far.install("--header", f"X-Api-Key={KEY}")
    waiting = far.add("--header", "X-Api-Key=another-made-up-key")
    assert key_of_a_call() == KEY
    crib.run("approve", waiting["id"])
    assert key_of_a_call() == "another-made-up-key"


@pytest.mark.parametrize(
    ("header", "cause"),
    [("X-Team=${UNSET}", "UNSET"), ("Two Words=a", "Two Words"), ("X-Note=a\nb", "X-Note")],
)
def test_a_header_that_cannot_be_sent_is_named(crib, server, far, header, cause):
    assert cause in far.add("--header", header, code=1)["error"]["message"]
    assert (server.requests, crib.run("proposals")) == ([], [])


@pytest.mark.parametrize("status", [307, 308])
def test_a_redirect_that_keeps_the_request_and_the_origin_is_followed(crib, server, far, status):
    far.url = server.route("/old", status=status, headers={"Location": "/mcp"})
    far.install("--header", f"Authorization=Bearer {KEY}")
    assert crib.answer("far__echo", {"a": 1})["arguments"] == {"a": 1}
    assert sent(server, "Authorization") == {f"Bearer {KEY}"}


@pytest.mark.parametrize("status", [301, 302, 303])
def test_a_redirect_that_would_change_the_request_is_named(server, far, status):
    far.url = server.route("/old", status=status, headers={"Location": "/mcp"})
    assert server.url("/mcp") in far.add(code=1)["error"]["message"]
    assert {request.path for request in server.requests} == {"/old"}


def test_a_redirect_to_another_origin_is_named_and_not_followed(crib, server, other_server, far):
    far.install("--header", f"X-Api-Key={KEY}")
    server.route("/mcp", status=307, headers={"Location": "/next"})
    server.route("/next", status=307, headers={"Location": other_server.url("/mcp")})
    assert other_server.url("/mcp") in crib.error("far__echo")["message"]
    assert other_server.url("/mcp") in far.add(code=1)["error"]["message"]
    assert other_server.requests == []


def test_a_circle_of_redirects_ends(server, far):
    server.route("/mcp", status=308, headers={"Location": "/mcp"})
    assert "redirects" in far.add(code=1)["error"]["message"]
