"""The other programs of a desktop, which the window works with."""

import json
import subprocess
from pathlib import Path

from harness.waiting import until

# The one that the system's bindings for GLib and GTK are installed for.
SYSTEM_PYTHON = "/usr/bin/python3"


class StandIn:
    """A script beside this file, which reports in lines of JSON."""

    def __init__(self, desktop, script, *arguments):
        self.desktop = desktop
        self.log = desktop.folder / f"{script}.jsonl"
        command = [SYSTEM_PYTHON, Path(__file__).with_name(script), *arguments]
        with self.log.open("w") as log:
            self.process = desktop.start(*command, stdin=subprocess.PIPE, stdout=log)
        until(self.reports)

    def reports(self):
        assert self.process.poll() is None, "it has ended"
        *whole_lines, _ = self.log.read_text().split("\n")
        return [json.loads(line) for line in whole_lines]


class Notifications(StandIn):
    def __init__(self, desktop):
        super().__init__(desktop, "notification_server.py")

    def wait_for(self, title, name):
        def matching():
            _ready, *shown = self.reports()
            return [each for each in shown if each["title"] == title and name in each["body"]]

        return until(matching)[0]

    def click(self, notification):
        print(notification["id"], file=self.process.stdin, flush=True)


class FileManager(StandIn):
    """Its window lies to the right of Toolcrib's."""

    LEFT, TOP = 1290, 0

    def __init__(self, desktop):
        self.selection = desktop.folder / "selection.txt"
        super().__init__(desktop, "file_manager.py", self.selection, self.LEFT, self.TOP)

    def is_dragging(self):
        return self.reports()[-1]["dragging"]

    def move_until(self, left, top, condition):
        """A drag learns what lies under it only as the pointer moves."""

        def nudge():
            self.desktop.xdotool("mousemove", left + 20, top + 20, "mousemove", left, top)
            return condition()

        until(nudge)

    def pick_up(self, *paths):
        self.selection.write_text("\n".join(map(str, paths)))
        self.desktop.xdotool("mousemove", self.LEFT + 10, self.TOP + 10, "mousedown", 1)
        self.move_until(self.LEFT + 50, self.TOP + 50, self.is_dragging)

    def let_go(self):
        self.desktop.xdotool("mouseup", 1)
        until(lambda: not self.is_dragging())
