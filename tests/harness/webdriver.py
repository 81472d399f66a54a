"""The real window on a virtual display, driven through WebKit's WebDriver."""

import contextlib
import json
import urllib.request

from harness.crib import PATIENCE
from harness.desktop import Desktop
from harness.loopback import free_port
from harness.waiting import until

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"


def until_it_answers(probe):
    """The driver refuses while it starts, and while an element is not yet there."""

    def attempt():
        with contextlib.suppress(OSError):
            probe()
            return True

    until(attempt)


class RealWindow:
    def __init__(self, address, desktop):
        self.address = address
        self.desktop = desktop

    def send(self, path, body=None, method=None):
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.address + path, data, method=method)
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(request, timeout=PATIENCE / 3) as response:
            return json.load(response)["value"]

    def evaluate(self, expression):
        """The value of an expression, which may be a promise; or the text of what it throws."""
        script = (
            f"(async () => {expression})().catch(e => e.message ?? String(e)).then(arguments[0])"
        )
        return self.send("/execute/async", {"script": script, "args": []})

    def text(self, selector="body"):
        return self.evaluate(f"document.querySelector({json.dumps(selector)})?.innerText ?? ''")

    def shows(self, text, selector="body"):
        return until(lambda: text in self.text(selector))

    def click(self, selector):
        query = {"using": "css selector", "value": selector}
        until_it_answers(
            lambda: self.send(f"/element/{self.send('/element', query)[ELEMENT]}/click", {})
        )

    def press(self, key):
        keys = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")]
        self.send("/actions", {"actions": [{"type": "key", "id": "keys", "actions": keys}]})

    def screenshot(self, path):
        """Of the display. Without compositing, WebDriver's own waits for the page to change."""
        self.evaluate(
            "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )
        self.desktop.screenshot(path)


@contextlib.contextmanager
def open_window(crib):
    with Desktop(crib.with_env(TAURI_WEBVIEW_AUTOMATION="true")) as desktop:
        desktop.connect()
        port = free_port()
        desktop.start("WebKitWebDriver", f"--port={port}")
        window = RealWindow(f"http://127.0.0.1:{port}", desktop)
        until_it_answers(lambda: window.send("/status"))
        options = {"binary": str(crib.binary.with_name("toolcrib-desktop")), "args": []}
        wanted = {"capabilities": {"alwaysMatch": {"webkitgtk:browserOptions": options}}}
        window.address += f"/session/{window.send('/session', wanted)['sessionId']}"
        yield window
