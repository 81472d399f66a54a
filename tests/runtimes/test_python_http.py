"""Python's HTTP clients run as their authors wrote them, on a `net` grant and on fixtures."""

import pytest
from harness.loopback import Reply, Server
from runtimes.specs import check_named, spec
from runtimes.tcp_servers import Certificate

pytestmark = pytest.mark.parametrize("runtime", ["python", "native-python"], indirect=True)

TOKEN = "made-up-for-this-test-7310"
CLIENTS = """
    import asyncio, os, urllib.error, urllib.request
    import httpx, requests, urllib3

    def headers():
        return {"Authorization": "Bearer " + os.environ["API_TOKEN"]}

    def with_urllib(url):
        return urllib.request.urlopen(urllib.request.Request(url, headers=headers())).read()

    def with_requests(url):
        return requests.get(url, headers=headers(), timeout=60).content

    def with_urllib3(url):
        return urllib3.request("GET", url, headers=headers()).data

    def with_httpx(url):
        return httpx.get(url, headers=headers(), timeout=60, follow_redirects=True).content

    def with_async_httpx(url):
        async def twice():
            async with httpx.AsyncClient(headers=headers(), timeout=60, follow_redirects=True) as c:
                return await asyncio.gather(c.get(url), c.get(url))

        return asyncio.run(twice())[1].content

    def with_retry(url):
        session, retry = requests.Session(), urllib3.Retry(2, status_forcelist=[503])
        session.mount("http://", requests.adapters.HTTPAdapter(max_retries=retry))
        return session.get(url).content

    def with_no_verification(url):
        return requests.get(url, verify=False).content

    def subject(client, url):
        try:
            return globals()["with_" + client](url).decode()
        except (urllib.error.URLError, requests.ConnectionError, httpx.ConnectError) as error:
            if url.endswith("/handled"):
                return "down"
            raise
"""
NAMES = ["urllib", "requests", "urllib3", "httpx", "async_httpx"]


def clients(runtime, host, names=NAMES[:1]):
    url = f"https://{host}/page"
    http = [{"url": url, "body": "a fixture"}]
    examples = [
        {"args": {"client": name, "url": url}, "http": http, "result": "a fixture"}
        for name in names
    ]
    return spec(
        runtime,
        CLIENTS,
        parameters={name: {"type": "string", "required": True} for name in ("client", "url")},
        dependencies=["requests", "httpx"],
        permissions={"net": [host], "secrets": {"API_TOKEN": [host]}},
        examples=examples,
    )


@pytest.fixture(autouse=True)
def token(crib):
    crib.run("secret", "set", "API_TOKEN", stdin=TOKEN)


def test_each_client_is_answered_by_fixtures_and_then_by_the_server(crib, runtime, server):
    proposal = crib.install(clients(runtime, server.host, NAMES))
    assert check_named(proposal, "examples")["status"] == "passed"
    assert check_named(proposal, "permissions")["status"] == "passed"
    assert server.requests == []
    server.route("/page", "réal")
    url = server.route("/moved", status=302, headers={"Location": "/page"})
    for name in NAMES:
        assert crib.answer("subject", {"client": name, "url": url}) == "réal", name
    assert {request.headers["Authorization"] for request in server.requests} == {f"Bearer {TOKEN}"}

    replies = [Reply("at last"), Reply(status=503), Reply(status=503)]
    url = server.route("/busy", lambda _: replies.pop())
    assert crib.answer("subject", {"client": "retry", "url": url}) == "at last"


def test_a_refusal_names_its_permission_whatever_wraps_it(crib, runtime, server):
    with Server() as other:
        crib.install(clients(runtime, server.host))
        for name in NAMES:
            error = crib.error("subject", {"client": name, "url": other.route("/")})
            assert error["code"] == "PERMISSION_DENIED", name
            assert other.host in error["suggestion"], name
        assert other.requests == []


def test_a_server_that_is_down_raises_the_clients_own_error(crib, runtime):
    with Server() as gone:
        crib.install(clients(runtime, gone.host))
    for name in ("urllib", "requests", "httpx", "async_httpx"):
        assert crib.answer("subject", {"client": name, "url": gone.url("/handled")}) == "down", name
    error = crib.error("subject", {"client": "httpx", "url": gone.url("/")})
    assert error["code"] == "BACKEND_CONNECTION_FAILED"


def test_a_tool_cannot_turn_verification_off(crib, runtime, tmp_path):
    server = Server()
    server.socket = Certificate(tmp_path).context.wrap_socket(server.socket, server_side=True)
    with server:
        crib.install(clients(runtime, server.host))
        error = crib.error(
            "subject", {"client": "no_verification", "url": f"https://{server.host}"}
        )
        assert error["code"] == "TLS_ERROR", error
        assert "system's roots" in error["suggestion"]
        assert server.requests == []
