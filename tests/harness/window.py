"""The methods behind the window, reached through `toolcrib ui`."""

import http.client
import json
from urllib.parse import urlsplit

from harness.crib import PATIENCE


class Window:
    """Also the long-lived process that watches the library's folders."""

    def __init__(self, crib):
        self.process = crib.start("--json", "ui", "--port", 0)
        self.url = urlsplit(json.loads(self.process.stdout.readline())["url"])
        self.token = self.url.fragment.removeprefix("token=")

    def request(self, method, path, headers, body=None):
        connection = http.client.HTTPConnection(self.url.netloc, timeout=PATIENCE)
        try:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return response, response.read()
        finally:
            connection.close()

    def ask(self, method, status=200, **params):
        headers = {"Authorization": f"Bearer {self.token}"}
        response, body = self.request("POST", f"/api/{method}", headers, json.dumps(params))
        assert response.status == status, body
        return json.loads(body)

    def refusal(self, method, **params):
        """The error of a method that must fail."""
        headers = {"Authorization": f"Bearer {self.token}"}
        response, body = self.request("POST", f"/api/{method}", headers, json.dumps(params))
        assert response.status >= 400, body
        return json.loads(body)["error"]

    def pending(self):
        """Unlike `toolcrib proposals`, this reads no folder: what it shows, the watcher filed."""
        return self.ask("proposals", states=["pending"])
