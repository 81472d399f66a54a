"""An upstream server behind a real provider: signing in, staying so, and being signed out."""

import pytest
from harness.loopback import Reply
from protocol.browser import log_in
from protocol.clients import Caller, listen
from protocol.literal import Literal, message, text
from protocol.provider import leaks

METADATA = "/.well-known/oauth-protected-resource/mcp"


class Guarded(Literal):
    """It takes the tokens that the provider made for it, except those in `refused`."""

    def __init__(self, crib, server, provider):
        super().__init__(crib, server, "json")
        self.provider, self.refused = provider, set()
        about = {"resource": self.url, "authorization_servers": [provider.issuer]}
        self.metadata = server.route(METADATA, about | {"scopes_supported": ["notes:read"]})

    def answer(self, request):
        token = request.headers.get("Authorization", "Bearer none").removeprefix("Bearer ")
        if token not in self.refused and self.provider.introspect(token).get("aud") == self.url:
            return super().answer(request)
        challenge = f'Bearer resource_metadata="{self.metadata}"'
        return Reply(status=401, headers={"WWW-Authenticate": challenge})

    def log_in(self, *options):
        result = log_in(self.crib, "upstream", "login", "far", *options)
        assert "error" not in result, result

    def install(self, *options):
        self.log_in("--url", self.url, *options)
        (proposal,) = self.crib.run("proposals")
        return self.crib.run("approve", proposal["id"])


@pytest.fixture
def far(crib, server, provider):
    return Guarded(crib, server, provider)


def test_a_server_that_wants_a_sign_in_says_so_and_is_then_added(crib, provider, far):
    assert "toolcrib upstream login far" in str(far.add(code=1)["error"])
    proposal = far.install()
    far.offer_replies(echo=message({"content": [text(f"You are {provider.issued()[0]}.")]}))
    result = crib.call("far__echo")
    assert result["result"].startswith("You are [secret ")
    assert provider.grants() == ["authorization_code"]
    shown = [crib.run(*words) for words in (["audit"], ["runs"], ["upstream", "list"])]
    assert leaks(provider, str([proposal, result, shown]), home=crib.home) == []


def test_an_open_connection_follows_refreshes_a_revocation_and_a_new_sign_in(crib, provider, far):
    far.install()
    served = Caller(listen(crib))
    assert served.call("far__echo")["status"] == "success"

    # Each process in turn finds the token refused before its time.
    for first, second in [(served, crib), (crib, served)]:
        far.refused.add(provider.issued()[-1])
        assert first.call("far__echo")["status"] == "success"
        assert second.call("far__echo")["status"] == "success"
    assert provider.grants() == ["authorization_code", "refresh_token", "refresh_token"]

    provider.revoke(provider.issued("refresh_token")[-1])
    for caller in (served, crib):
        assert "toolcrib upstream login far" in str(caller.call("far__echo")["error"])

    far.log_in()
    assert served.call("far__echo")["status"] == "success"
    assert crib.run("proposals") == []


def test_a_token_goes_only_to_the_address_that_it_is_for(crib, provider, other_server, far):
    far.install()
    Literal(crib, other_server, "json").install()
    crib.answer("far__echo")
    assert {request.headers["Authorization"] for request in other_server.requests} == {None}


def test_removing_a_server_signs_out(crib, provider, far):
    far.install()
    crib.run("remove", "far")
    assert leaks(provider, (crib.home / "secrets.json").read_text()) == []
