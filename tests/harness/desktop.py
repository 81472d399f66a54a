"""A private desktop: a virtual display and a session bus, with a keyboard and a pointer."""

import contextlib
import os
import signal
import subprocess

from PIL import ImageGrab

from harness.crib import PATIENCE
from harness.waiting import until


class Desktop(contextlib.ExitStack):
    """It has no window manager. Leaving it ends every program that was started on it."""

    def __init__(self, crib):
        super().__init__()
        self.folder = crib.project
        self.env = {**crib.env, "GDK_BACKEND": "x11", "NO_AT_BRIDGE": "1"}
        # A virtual display has no GPU, even on a machine that has one.
        self.env.setdefault("WEBKIT_DISABLE_COMPOSITING_MODE", "1")

    def connect(self):
        screen = ["-screen", "0", "1400x1000x24", "-noreset"]
        display = self.start("Xvfb", "-displayfd", 1, *screen, stdout=subprocess.PIPE)
        self.env["DISPLAY"] = f":{int(display.stdout.readline())}"
        # A bus of its own, so that a Toolcrib that the developer has open is not taken for this.
        bus = self.start("dbus-daemon", "--session", "--print-address", stdout=subprocess.PIPE)
        self.env["DBUS_SESSION_BUS_ADDRESS"] = bus.stdout.readline().strip()

    def start(self, *command, **streams):
        process = subprocess.Popen(
            list(map(str, command)),
            env=self.env,
            cwd=self.folder,
            start_new_session=True,
            text=True,
            **streams,
        )
        self.enter_context(process)
        self.callback(end_group, process)
        return process

    def xdotool(self, *words, check=True):
        return subprocess.run(
            ["xdotool", *map(str, words)],
            env={**self.env, "LC_ALL": "C.UTF-8"},
            stdout=subprocess.PIPE,
            text=True,
            check=check,
            timeout=PATIENCE / 3,
        ).stdout.split()

    def windows(self, title):
        return self.xdotool("search", "--onlyvisible", "--name", f"^{title}$", check=False)

    def focus(self, title):
        """Waits for a window, and gives it the keyboard."""
        (window,) = until(lambda: self.windows(title))
        self.xdotool("windowfocus", "--sync", window)

    def press(self, *keys):
        self.xdotool("key", *keys)

    def type(self, text):
        self.xdotool("type", "--", text)

    def screenshot(self, path):
        ImageGrab.grab(xdisplay=self.env["DISPLAY"]).save(path)


def end_group(process):
    if process.returncode is None:
        os.killpg(process.pid, signal.SIGTERM)
