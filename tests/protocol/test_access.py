"""Who may use `serve --http`: addresses, origins, tokens and rates."""

import json
from urllib.parse import urlsplit

import pytest
from harness.agent import FIXED
from harness.specs import read_files, shout
from protocol.clients import Caller, announcement, bearer, listen
from protocol.suite_skills import returning

PAGE = "https://app.example.com"


@pytest.fixture(scope="module")
def url(shared_crib):
    return listen(shared_crib, "--allow-origin", f"{PAGE}:443")


def test_a_port_alone_is_on_loopback(url):
    assert urlsplit(url).hostname == "127.0.0.1"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--http", "127.0.0.1:99999"], "127.0.0.1:99999 cannot be used"),
        (["--http", "0", "--allow-origin", "app.example.com"], "is not an origin"),
        (["--http", "0", "--allow-origin", "*"], "is not an origin"),
        (["--http", "0", "--profile", "nobody"], "no profile nobody"),
    ],
)
def test_a_bad_option_is_named(crib, options, cause):
    process = crib.start("--json", "serve", *options)
    assert cause in json.loads(process.stdout.readline())["error"]["message"]
    assert process.wait(60) == 1


def test_a_port_that_is_taken_is_named(crib, server):
    assert "in use" in crib.run("serve", "--http", server.port, code=1)["error"]["message"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://localhost:5173"}, 200),
        ({"Origin": PAGE}, 200),
        ({"Origin": f"{PAGE}:8443"}, 403),
        ({"Origin": "http://app.example.com"}, 403),
        ({"Origin": "http://localhost.example.com"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:7412"}, 200),
        ({"Host": "rebound.example.com"}, 403),
    ],
    ids=str,
)
def test_other_pages_and_other_hosts_are_refused(url, headers, status):
    assert Caller(url).status(headers) == status


def test_a_browser_is_told_that_only_a_named_page_may_call(url):
    caller = Caller(url)
    asking = {"Access-Control-Request-Headers": "authorization, mcp-method"}
    allowed = caller.send("OPTIONS", {"Origin": PAGE, **asking})
    assert allowed.ok
    assert allowed.headers["Access-Control-Allow-Headers"] == "authorization, mcp-method"
    for response in (allowed, caller.post("tools/list", headers={"Origin": PAGE})):
        assert response.headers["Access-Control-Allow-Origin"] == PAGE
    for other in ("http://localhost:5173", "https://other.example.com"):
        refused = caller.send("OPTIONS", {"Origin": other, **asking})
        assert "Access-Control-Allow-Origin" not in refused.headers


def test_only_a_token_opens_the_door_and_removing_the_last_leaves_it_shut(crib):
    token = crib.run("token", "add", "ci")["token"]
    caller = Caller(listen(crib))
    refused = caller.post("tools/list")
    assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer")
    assert caller.status(bearer(token + "x")) == 401
    assert caller.status({**bearer(token), "Host": "tools.example.com"}) == 200
    assert caller.status({**bearer(token), "Origin": PAGE}) == 403
    assert token not in json.dumps([crib.run("token", "list"), crib.run("audit")])
    assert not any(token.encode() in content for content in read_files(crib.home).values())
    crib.run("token", "remove", "ci")
    assert (caller.status(bearer(token)), caller.status()) == (401, 401)


def test_each_token_has_its_profile_and_its_name_in_the_audit(crib):
    crib.install(shout())
    crib.install(returning("payroll", "figures"))
    crib.run("profile", "set", "reader", "--allow", "shout", "--deny", "propose_tool")
    url = announcement(crib)["url"]
    narrow = crib.run("token", "add", "visitor", "--profile", "reader")["token"]
    wide = crib.run("token", "add", "staff")["token"]
    visitor, staff = Caller(url, token=narrow), Caller(url, "2025-11-25", wide)

    assert set(staff.tools()) == FIXED | {"shout", "payroll"}
    assert set(visitor.tools()) == FIXED - {"propose_tool", "run_code"} | {"shout"}
    assert staff.call("payroll")["result"] == "figures"
    assert visitor.call("shout", text="a")["result"] == "A"
    calls = [entry["actor"] for entry in crib.run("audit") if entry["action"] == "call"]
    assert calls == ["agent:staff", "agent:visitor"]

    for name, arguments in [
        ("payroll", {}),
        ("call_tool", {"name": "payroll"}),
        ("propose_tool", shout()),
    ]:
        answer = visitor.result("tools/call", name=name, arguments=arguments)
        assert answer["structuredContent"]["error"]["code"] == "PERMISSION_DENIED"
    assert visitor.result("tools/call", name="describe_tool", arguments={"name": "payroll"})[
        "isError"
    ]
    assert visitor.call("search_tools", query="payroll")["tools"] == []
    assert "error" in visitor.reply("resources/read", uri="skill://payroll/implementation.py")
    assert len(visitor.result("skills/list")["skills"]) == 1

    staff.headers |= bearer(narrow)
    assert "payroll" not in staff.tools(), "a session does not lend its profile to another token"
    crib.run("profile", "remove", "reader")
    assert "error" in visitor.call("payroll")


def test_a_token_over_its_rate_is_told_how_long_to_wait_and_others_go_on(crib):
    url = announcement(crib)["url"]
    slow = Caller(url, token=crib.run("token", "add", "slow", "--rate", 2)["token"])
    other = Caller(url, token=crib.run("token", "add", "other")["token"])
    assert [slow.status(), slow.status()] == [200, 200]
    refused = slow.post("tools/list")
    assert refused.status_code == 429
    assert 1 <= int(refused.headers["Retry-After"]) <= 30
    assert other.status() == 200


@pytest.mark.parametrize(
    ("words", "stdin", "cause"),
    [
        (["add", "ci", "--profile", "nobody"], None, "no profile nobody"),
        (["add", "ci", "--rate", 0], None, "rate is at least 1"),
        (["add", "ci", "--stdin"], "short", "24 to 500"),
        (["remove", "ci"], None, "no token ci"),
    ],
)
def test_a_token_that_cannot_be_made_changes_nothing(shared_crib, url, words, stdin, cause):
    assert cause in shared_crib.run("token", *words, stdin=stdin, code=1)["error"]["message"]
    assert Caller(url).status() == 200
