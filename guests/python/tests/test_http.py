"""Every HTTP client ends in the host's `http` request."""

from base64 import b64decode, b64encode
from importlib.util import find_spec

import pytest

needs_requests = pytest.mark.skipif(not find_spec("requests"), reason="requests is not installed")

# Each posts `hi`, and gives the status and the text.
CLIENTS = [
    pytest.param(
        "r = toolcrib.http.post('https://api.test/a?b=1', data='hi'); return r.status, r.text",
        id="toolcrib",
    ),
    pytest.param(
        "from urllib.request import urlopen; r = urlopen('https://api.test/a?b=1', b'hi');"
        "return r.status, r.read().decode()",
        id="urllib",
    ),
    pytest.param(
        "import http.client; c = http.client.HTTPSConnection('api.test');"
        "c.request('POST', '/a?b=1', iter([b'h', b'i'])); r = c.getresponse();"
        "return r.status, r.read().decode()",
        id="http.client",
    ),
    pytest.param(
        "import requests; r = requests.post('https://api.test/a?b=1', 'hi');"
        "return r.status_code, r.text",
        id="requests",
        marks=needs_requests,
    ),
]


def answer(status, body):
    headers = [["Content-Type", "text/plain; charset=utf-8"], ["Transfer-Encoding", "chunked"]]
    fields = {"status": status, "reason": "Why", "url": "https://api.test/a", "headers": headers}
    return {"ok": {**fields, "body": b64encode(body.encode()).decode()}}


@pytest.mark.parametrize("client", CLIENTS)
def test_round_trip(host, client):
    host.replies["http"] = answer(201, "né")
    assert host.body(client) == {"ok": [201, "né"]}
    [request] = host.requests
    assert (request["method"], request["url"]) == ("POST", "https://api.test/a?b=1")
    assert b64decode(request["body"]) == b"hi"
    assert not {"host", "content-length"} & {name.lower() for name, _ in request["headers"]}


@pytest.mark.parametrize("client", CLIENTS)
@pytest.mark.parametrize("code", ["PERMISSION_DENIED", "BACKEND_CONNECTION_FAILED"])
def test_unhandled_failure_keeps_the_hosts_error(host, client, code):
    sent = {"code": code, "message": "No.", "suggestion": "net: [api.test]"}
    host.replies["http"] = {"error": sent}
    assert host.body(client)["error"].items() >= {**sent, "raised": False, "line": 3}.items()


def test_params_json_and_headers(host):
    host.replies["http"] = answer(200, '{"a": 1}')
    outcome = host.body("""
        r = toolcrib.http.put("http://api.test/?a=1", params={"q": "x y"}, json=[1], timeout=2)
        return r.json(), r.headers["content-type"], r.ok
    """)
    assert outcome == {"ok": [{"a": 1}, "text/plain; charset=utf-8", True]}
    [request] = host.requests
    assert (request["url"], request["timeout_s"]) == ("http://api.test/?a=1&q=x+y", 2)
    assert request["headers"] == [["Content-Type", "application/json"]]


def test_raise_for_status(host):
    host.replies["http"] = answer(503, "")
    error = host.body("toolcrib.http.get('http://api.test').raise_for_status()")["error"]
    assert (error["code"], error["details"]) == ("BACKEND_CONNECTION_FAILED", {"status": 503})


def test_urlopen_raises_http_error_with_the_body(host):
    host.replies["http"] = answer(404, "gone")
    outcome = host.body("""
        import urllib.error, urllib.request
        try:
            urllib.request.urlopen("http://api.test/a")
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()
    """)
    assert outcome == {"ok": [404, "gone"]}
    assert host.requests[0]["follow_redirects"] is True


@needs_requests
@pytest.mark.parametrize("variable", ["HOME", "NETRC"])
def test_requests_reads_netrc_only_if_the_tool_names_it(host, variable):
    netrc = host.scratch / ".netrc"
    netrc.write_text("machine api.test login me password made-up\n")
    host.replies["http"] = answer(200, "")
    env = {variable: str(netrc if variable == "NETRC" else host.scratch)}
    outcome = host.body("import requests; requests.get('https://api.test')", env=env)
    assert outcome == {"ok": None}
    assert ("Authorization" in dict(host.requests[0]["headers"])) == (variable == "NETRC")
