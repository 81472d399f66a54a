"""A sign-in at a real provider fills a tool's secret, and the host keeps it fresh."""

import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
from harness.loopback import Server, free_port
from harness.specs import tool
from protocol.browser import Login, log_in, query, visit
from protocol.clients import Caller, listen
from protocol.provider import CLIENT_SECRET, leaks

SCOPES = ["--scope", "notes:read", "--scope", "offline_access"]
ECHO = "Bearer toolcrib-secret-NOTES-placeholder"
CODE = """
import os
import toolcrib

def notes():
    headers = {"Authorization": f"Bearer {os.environ['NOTES']}"}
    return toolcrib.http.get(%r, headers=headers).text
"""


@pytest.fixture(scope="module")
def shared_server():
    with Server() as server:
        yield server


@pytest.fixture(scope="module")
def library(shared_crib, shared_server):
    """Its tool sends the secret NOTES to a server, which sends it back."""
    url = shared_server.route("/notes", lambda request: request.headers["Authorization"])
    hosts = [shared_server.host]
    shared_crib.install(tool(CODE % url, permissions={"net": hosts, "secrets": {"NOTES": hosts}}))
    shared_crib.run("secret", "set", "CLIENT", stdin=CLIENT_SECRET)
    return shared_crib


@pytest.fixture
def crib(library, shared_server):
    shared_server.requests.clear()
    yield library
    library.run("secret", "remove", "NOTES", code=None)


@pytest.fixture
def sent(shared_server):
    """The tokens that the tool's server has been sent."""
    requests = shared_server.requests
    return lambda: [each.headers["Authorization"].removeprefix("Bearer ") for each in requests]


def words(provider, *options):
    return ["secret", "login", "NOTES", "--issuer", provider.issuer, *SCOPES, *options]


def sign_in(crib, provider, *options):
    result = log_in(crib, *words(provider, *options))
    assert "error" not in result, result


def is_set(crib):
    return any(each["name"] == "NOTES" and each["kept_in"] for each in crib.run("secret", "list"))


@pytest.mark.parametrize(
    ("options", "renewal"),
    [
        ([], "refresh_token"),
        (["--client-id", "public"], "refresh_token"),
        (["--client-id", "confidential", "--client-secret", "CLIENT"], "refresh_token"),
        (
            ["--client-id", "service", "--client-secret", "CLIENT", "--client-credentials"],
            "client_credentials",
        ),
    ],
    ids=["registered", "public", "confidential", "service"],
)
def test_a_request_carries_a_token_that_is_renewed(crib, provider, sent, options, renewal):
    provider.configure(lifetime_s=1)
    sign_in(crib, provider, *options)
    provider.configure(lifetime_s=3600)
    provider.await_expiry()

    assert [crib.answer("notes") for _ in range(2)] == [ECHO] * 2
    assert provider.grants()[1:] == [renewal]
    assert sent() == [provider.issued()[1]] * 2
    assert "notes:read" in provider.introspect(sent()[0])["scope"]


def test_a_provider_without_discovery_is_named_by_its_two_addresses(crib, provider, sent):
    where = ["--authorize-url", f"{provider.issuer}/auth", "--token-url"]
    where += [f"{provider.issuer}/token", "--client-id", "public"]
    assert "error" not in log_in(crib, "secret", "login", "NOTES", *where, *SCOPES)
    crib.answer("notes")
    assert sent() == provider.issued()


def test_processes_share_one_refresh_and_each_rotated_token(crib, provider, sent):
    """The provider ends the whole sign-in if a refresh token is used twice."""
    provider.configure(lifetime_s=1)
    sign_in(crib, provider)
    served = Caller(listen(crib))
    provider.await_expiry()
    assert served.call("notes")["status"] == "success"
    provider.await_expiry()

    before = len(provider.grants())
    provider.configure(lifetime_s=3600, delay_ms=1000)
    with ThreadPoolExecutor() as pool:
        calls = [pool.submit(call, "notes") for call in [crib.call, served.call] * 2]
    assert [call.result()["result"] for call in calls] == [ECHO] * 4
    assert provider.grants()[before:] == ["refresh_token"]
    assert sent()[1:] == [provider.issued()[-1]] * 4
    assert provider.introspect(sent()[-1])["active"]


def test_a_revoked_sign_in_says_how_to_mend_it(crib, provider, sent):
    provider.configure(lifetime_s=1)
    sign_in(crib, provider)
    provider.configure(lifetime_s=3600)
    provider.revoke(provider.issued("refresh_token")[0])
    provider.await_expiry()

    assert "toolcrib secret login NOTES" in str(crib.error("notes"))
    assert sent() == []
    assert "error" not in log_in(crib, "secret", "login", "NOTES")
    crib.answer("notes")
    assert sent() == provider.issued()[1:]


def test_a_value_that_is_set_or_removed_ends_the_sign_in(crib, provider, sent):
    provider.configure(lifetime_s=1)
    sign_in(crib, provider)
    crib.run("secret", "set", "NOTES", stdin="typed-by-hand")
    provider.await_expiry()
    crib.answer("notes")
    assert (sent(), provider.grants()) == (["typed-by-hand"], ["authorization_code"])

    sign_in(crib, provider)
    crib.run("secret", "remove", "NOTES")
    assert "NOTES" in crib.error("notes")["message"]
    assert leaks(provider, (crib.home / "secrets.json").read_text()) == []


def test_tokens_are_in_no_record_log_or_output(crib, provider):
    crib = crib.with_env(TOOLCRIB_LOG="trace")
    provider.configure(lifetime_s=1)
    client = ["--client-id", "confidential", "--client-secret", "CLIENT"]
    with Login(crib, *words(provider, *client)) as login:
        page = visit(login.address)
        assert "error" not in login.result()
    provider.configure(lifetime_s=3600)
    provider.await_expiry()

    commands = [["call", "notes"], ["runs"], ["audit"], ["secret", "list"], ["doctor"]]
    done = [crib.raw("--json", *command) for command in commands]
    assert json.loads(done[0].stdout)["status"] == "success"
    shown = [login.printed, page.text, *(each.stdout + each.stderr for each in done)]
    assert leaks(provider, *shown, home=crib.home) == []


def test_only_the_providers_answer_ends_the_wait(crib, provider):
    port = free_port()
    with Login(crib, *words(provider, "--port", port)) as login:
        callback = query(login.address)["redirect_uri"]
        assert callback == f"http://127.0.0.1:{port}/callback"
        stale = [{"code": "old", "state": "old"}, {"error": "access_denied", "state": "old"}, {}]
        strays = [f"{callback}?{urlencode(each)}" for each in stale]
        for address in [f"http://127.0.0.1:{port}/favicon.ico", *strays]:
            assert not visit(address).ok
        assert visit(login.address).ok
        assert "error" not in login.result()
    assert provider.grants() == ["authorization_code"]


def test_a_refusal_is_passed_on_and_leaves_the_earlier_sign_in(crib, provider, sent):
    sign_in(crib, provider)
    with Login(crib, *words(provider)) as login:
        visit(login.address, Answer="no")
        assert "The person said no." in login.result()["error"]["message"]
    crib.answer("notes")
    assert sent() == provider.issued()


def test_a_sign_in_that_cannot_work_gives_the_cause(crib, provider, server):
    crib.run("secret", "set", "MISTYPED", stdin="not-the-clients-secret")
    confidential = ["--client-id", "confidential", "--client-secret"]
    cases = {
        "invalid_client": words(provider, *confidential, "MISTYPED"),
        "UNSET": words(provider, *confidential, "UNSET"),
        str(server.port): words(provider, "--port", server.port),
        server.host: ["secret", "login", "NOTES", "--issuer", server.url("")],
        "--issuer": ["secret", "login", "NOTES"],
    }
    errors = {cause: str(log_in(crib, *each).get("error")) for cause, each in cases.items()}
    assert {cause: error for cause, error in errors.items() if cause not in error} == {}
    assert not is_set(crib)


def test_an_agent_cannot_sign_in(crib, provider):
    with Login(crib.as_agent(), *words(provider)) as login:
        assert login.address is None
        assert "agent" in login.result()["error"]["message"]
