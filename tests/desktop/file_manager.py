"""Stands in for a file manager: a window to drag files from. Run by the system's Python.

Its arguments are a file that lists the paths to drag, and the window's place. It prints a line
once it shows, and when a drag begins or ends.
"""

import json
import sys
from pathlib import Path

import gi

gi.require_versions({"Gdk": "3.0", "Gtk": "3.0"})
from gi.repository import Gdk, Gtk  # noqa: E402

selection, left, top = sys.argv[1:]


def give_paths(_widget, _context, data, *_):
    data.set_uris([Path(path).as_uri() for path in Path(selection).read_text().splitlines()])


def report(dragging):
    print(json.dumps({"dragging": dragging}), flush=True)


window = Gtk.Window(title="Files", default_width=100, default_height=100)
window.move(int(left), int(top))
window.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
window.drag_source_add_uri_targets()
window.connect("drag-data-get", give_paths)
window.connect("drag-begin", lambda *_: report(True))
window.connect("drag-end", lambda *_: report(False))
window.connect("map-event", lambda *_: report(False))
window.show_all()
Gtk.main()
