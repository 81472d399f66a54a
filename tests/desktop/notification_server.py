"""Stands in for a desktop's notification server. Run by the system's Python, which has GLib.

It prints a line of JSON once it serves, and one for each notification. It takes the id of a
notification to click from each line of its input.
"""

import json
import sys

from gi.repository import Gio, GLib

NAME = "org.freedesktop.Notifications"
PATH = "/org/freedesktop/Notifications"
ARGUMENTS = ("s", "u", "s", "s", "s", "as", "a{sv}", "i")
INTERFACE = f"""
<node><interface name="{NAME}"><method name="Notify">
  {"".join(f'<arg direction="in" type="{kind}"/>' for kind in ARGUMENTS)}
  <arg direction="out" type="u"/>
</method></interface></node>"""

bus = Gio.bus_get_sync(Gio.BusType.SESSION)
offered_actions = []


def report(value):
    print(json.dumps(value), flush=True)


def notify(_bus, _sender, _path, _interface, _method, arguments, invocation):
    _app, _replaces, _icon, title, body, actions, _hints, _timeout = arguments.unpack()
    offered_actions.append(actions[::2])
    invocation.return_value(GLib.Variant("(u)", (len(offered_actions),)))
    report({"id": len(offered_actions), "title": title, "body": body})


def click(*_):
    number = int(sys.stdin.readline())
    # As the specification has it, only a notification that offers this action hears of a click.
    if "default" in offered_actions[number - 1]:
        bus.emit_signal(
            None, PATH, NAME, "ActionInvoked", GLib.Variant("(us)", (number, "default"))
        )
    return True


bus.register_object(PATH, Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0], notify)
Gio.bus_own_name_on_connection(bus, NAME, Gio.BusNameOwnerFlags.NONE, lambda *_: report({}))
GLib.io_add_watch(sys.stdin.fileno(), GLib.PRIORITY_DEFAULT, GLib.IO_IN, click)
GLib.MainLoop().run()
