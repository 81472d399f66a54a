"""A real authorization server, `oidc-provider`, as provider.mjs sets it up."""

import contextlib
import subprocess
import time
from pathlib import Path

import requests
from harness.crib import PATIENCE
from harness.loopback import free_port, is_open
from harness.waiting import until
from protocol.node import MODULES, node_for

CLIENT_SECRET = "made-up client+secret"


class Provider:
    def __init__(self, port):
        self.issuer = f"http://127.0.0.1:{port}"
        self._earlier = 0

    def _ask(self, method, path, **options):
        response = requests.request(method, self.issuer + path, timeout=PATIENCE, **options)
        assert response.ok, response.text
        return response

    def configure(self, **settings):
        self._ask("PUT", "/settings", params=settings)

    def reset(self):
        """For the next test: tokens last an hour, and earlier exchanges are not listed."""
        self.configure(lifetime_s=3600, delay_ms=0)
        self._earlier += len(self.exchanges())

    def exchanges(self):
        return self._ask("GET", "/exchanges").json()[self._earlier :]

    def grants(self):
        """The grant type of each request for a token, or the error that it was answered with."""
        return [
            each["answer"].get("error") or each["request"]["grant_type"]
            for each in self.exchanges()
        ]

    def issued(self, kind="access_token"):
        return [each["answer"][kind] for each in self.exchanges() if kind in each["answer"]]

    def introspect(self, token):
        form = {"token": token, "client_id": "public"}
        return self._ask("POST", "/token/introspection", data=form).json()

    def await_expiry(self):
        """Waits out the newest token. Asking would not do: the provider rounds its end down."""
        time.sleep(self.exchanges()[-1]["answer"]["expires_in"])

    def revoke(self, token):
        form = {"token": token, "client_id": self.introspect(token)["client_id"]}
        self._ask("POST", "/token/revocation", data=form)


@contextlib.contextmanager
def running_provider():
    node, port = node_for(MODULES / "oidc-provider", least_node=22), free_port()
    with subprocess.Popen([node, Path(__file__).with_suffix(".mjs"), str(port)]) as process:
        try:
            until(lambda: is_open(port) or process.poll() is not None)
            yield Provider(port)
        finally:
            process.kill()


def leaks(provider, *texts, home=None):
    """The kinds of credential that are in the texts, or in the home outside its file of secrets."""
    files = [path for path in home.rglob("*") if path.is_file()] if home else []
    kept = [path.read_bytes() for path in files if path.name != "secrets.json"]
    everything = b"\n".join([*map(str.encode, texts), *kept])
    kinds = ("access_token", "refresh_token", "id_token", "code_verifier")
    return [
        kind
        for exchange in provider.exchanges()
        for kind, value in (exchange["request"] | exchange["answer"]).items()
        if kind in kinds and value.encode() in everything
    ]
