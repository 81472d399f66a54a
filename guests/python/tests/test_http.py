"""HTTP clients, which run unchanged over the host's streams, and `toolcrib.http`."""

from base64 import b64encode
from importlib.util import find_spec

import pytest


def needs(package):
    return pytest.mark.skipif(not find_spec(package), reason=f"{package} is not installed")


# Each posts `hi`, and gives the status and the text.
CLIENTS = {
    "urllib": "from urllib.request import urlopen; r = urlopen(URL, b'hi');"
    "return r.status, r.read().decode()",
    "http.client": "import http.client; c = http.client.HTTPSConnection('api.test');"
    "c.request('POST', '/a?b=1', 'hi'); r = c.getresponse(); return r.status, r.read().decode()",
    "requests": "import requests; r = requests.post(URL, 'hi'); return r.status_code, r.text",
    "urllib3": "import urllib3; r = urllib3.request('POST', URL, body='hi');"
    "return r.status, r.data.decode()",
    "httpx": "import httpx; r = httpx.post(URL, content='hi'); return r.status_code, r.text",
    "httpx async": "import asyncio, httpx;"
    "r = asyncio.run(httpx.AsyncClient().post(URL, content='hi')); return r.status_code, r.text",
}


@pytest.fixture(params=[pytest.param(name, marks=needs(name.split()[0])) for name in CLIENTS])
def client(request):
    return CLIENTS[request.param].replace("URL", "'https://api.test/a?b=1'")


def response(status, text=""):
    body = text.encode()
    return b"HTTP/1.1 %d Why\r\nContent-Length: %d\r\n\r\n%b" % (status, len(body), body)


def answer(status, body):
    headers = [["Content-Type", "text/plain; charset=utf-8"], ["Transfer-Encoding", "chunked"]]
    fields = {"status": status, "reason": "Why", "url": "https://api.test/a", "headers": headers}
    return {"ok": {**fields, "body": b64encode(body.encode()).decode()}}


def test_round_trip(host, streams, client):
    streams.server = lambda sent: sent.endswith(b"\r\nhi") and response(201, "made")
    assert host.body(client) == {"ok": [201, "made"]}
    [stream] = streams.opened
    assert stream["address"] == ("api.test", 443)
    assert [(tls["server_name"], tls["verify"]) for tls in stream["tls"]] == [("api.test", True)]
    assert stream["sent"].startswith(b"POST /a?b=1 HTTP/1.1\r\n")
    assert "warn" not in [request["op"] for request in host.requests]


@pytest.mark.parametrize("op", ["socket_open", "socket_receive"])
@pytest.mark.parametrize("code", ["PERMISSION_DENIED", "BACKEND_CONNECTION_FAILED"])
def test_unhandled_failure_keeps_the_hosts_error(host, streams, client, code, op):
    sent = {"code": code, "message": "No.", "suggestion": "net: [api.test]"}
    streams.server = lambda _: sent
    host.replies[op] = {"error": sent}
    assert host.body(client)["error"].items() >= {**sent, "raised": False, "line": 3}.items()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("urllib", "URLError"),
        pytest.param("requests", "ConnectionError", marks=needs("requests")),
        pytest.param("httpx", "ConnectError", marks=needs("httpx")),
        pytest.param("httpx async", "ConnectError", marks=needs("httpx")),
    ],
)
def test_a_server_that_is_down_raises_what_the_library_documents(host, streams, name, expected):
    streams.server = lambda _: {"code": "BACKEND_CONNECTION_FAILED", "message": "refused"}
    call = CLIENTS[name].replace("URL", "'http://api.test'")
    outcome = host.body(f"try: {call}\nexcept Exception as error: return type(error).__name__")
    assert outcome == {"ok": expected}


def test_the_tools_own_error_is_not_taken_for_the_failure_that_it_handled(host, streams):
    streams.server = lambda _: {"code": "BACKEND_CONNECTION_FAILED", "message": "refused"}
    call = CLIENTS["urllib"].replace("URL", "'http://api.test'")
    error = host.body(f"try: {call}\nexcept OSError: return 1 / 0")["error"]
    assert error["message"].startswith("ZeroDivisionError")


@needs("requests")
def test_retry_is_honoured(host, streams):
    replies = [response(200, "at last"), response(503), response(503)]
    streams.server = lambda _: replies.pop()
    outcome = host.body("""
        import requests, urllib3
        session, retry = requests.Session(), urllib3.Retry(2, status_forcelist=[503])
        session.mount("http://", requests.adapters.HTTPAdapter(max_retries=retry))
        return session.get("http://api.test").text
    """)
    assert outcome == {"ok": "at last"}


def test_the_host_decodes_a_declared_charset(host):
    headers = [["Content-Type", 'text/plain; charset="ISO-8859-1"']]
    host.replies["http"] = {"ok": answer(200, "a")["ok"] | {"headers": headers}}
    host.replies["decode"] = lambda request: {"ok": f"{request['data']} as {request['charset']}"}
    outcome = host.body("return toolcrib.http.get('http://api.test').text")
    assert outcome == {"ok": "YQ== as iso-8859-1"}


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


def test_urlopen_raises_http_error_with_the_body(host, streams):
    streams.server = lambda _: response(404, "gone")
    outcome = host.body("""
        import urllib.error, urllib.request
        try:
            urllib.request.urlopen("http://api.test/a")
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()
    """)
    assert outcome == {"ok": [404, "gone"]}


@needs("requests")
@pytest.mark.parametrize("variable", ["HOME", "NETRC"])
def test_requests_reads_netrc_only_if_the_tool_names_it(host, streams, variable):
    netrc = host.scratch / ".netrc"
    netrc.write_text("machine api.test login me password made-up\n")
    streams.server = lambda _: response(200)
    env = {variable: str(netrc if variable == "NETRC" else host.scratch)}
    outcome = host.body("import requests; requests.get('https://api.test')", env=env)
    assert outcome == {"ok": None}
    assert (b"Authorization" in streams.opened[0]["sent"]) == (variable == "NETRC")
