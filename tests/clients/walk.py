"""Takes one real client through the loop, an image, a large result and a held call.

Only scripts/test-clients starts this, since it cuts the client off from the network first.
"""

import re
import socket
import sys
import tempfile
from pathlib import Path

from clients.conversation import Conversation
from clients.dialects import DIALECTS
from harness.crib import Crib
from harness.loopback import Server
from harness.specs import shout, tool
from harness.waiting import until

# A red square.
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAgAAAAICAIAAABLbSncAAAAEUlEQVR42mP8"
    "z4AdMDEMKQkAzUEBD7t4NqoAAAAASUVORK5CYII="
)
PICTURE = {"type": "image", "mimeType": "image/png", "data": PIXEL}
TOOLS = [
    tool(f"def picture():\n    return {PICTURE}"),
    tool("def rows():\n    return [{'number': n, 'square': n * n} for n in range(9000)]"),
    tool(
        "def save():\n    open('saved.txt', 'w').write('yes')\n    return 'It is saved.'",
        permissions={"write": ["$PROJECT"]},
    ),
]


def expect(step, shown, wanted, under=2000):
    assert re.search(wanted, shown) and len(shown) < under, f"{step}: {shown[:3000]}"
    print(f"{step}: the model is shown about {len(shown):,} bytes")


def the_loop(crib, model):
    expect("a proposal", model.call("propose_tool", **shout()), "next_step")
    (proposal,) = until(lambda: crib.run("proposals", "--state", "pending"))
    crib.run("approve", proposal["id"])
    shown = model.call("get_proposal", id=proposal["id"], wait_s=300)
    expect("its approval", shown, '"state": ?"approved"', under=800)
    expect("a search", model.call("search_tools", query="capital letters"), "shout", under=6000)
    expect("a description", model.call("describe_tool", name="shout"), "upper", under=3000)
    expect("the new tool", model.call("call_tool", name="shout", arguments={"text": "new"}), "NEW")


def an_image(model):
    shown = model.call("picture")
    assert shown.count(PIXEL) == 1, shown
    expect("an image", shown, f'("data": "|;base64,){re.escape(PIXEL)}')


def a_large_result(model):
    expect("a large result", model.call("rows"), '"array_of": ?9000', under=10_000)
    code = "max(row['square'] for row in toolcrib.call('rows'))"
    expect("code", model.call("run_code", code=code), str(8999**2))


def a_held_call(crib, model):
    expect("a held call", model.call("save"), "WAITING")
    assert not (crib.project / "saved.txt").exists()
    (held,) = crib.run("held")
    crib.run("allow", held["id"])
    expect("its outcome", model.call("get_run", id=held["run"], wait_s=45), "It is saved.")
    assert (crib.project / "saved.txt").read_text() == "yes"


def main(client):
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("A client must reach only loopback: run scripts/test-clients.")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as root, Server() as server:
        crib = Crib(Path(root))
        for spec in TOOLS:
            crib.install(spec)
        crib.run("ask", "save", "on")
        model = Conversation(crib, server, client, DIALECTS[client]())
        the_loop(crib, model)
        an_image(model)
        a_large_result(model)
        a_held_call(crib, model)
        model.end()


if __name__ == "__main__":
    main(sys.argv[1])
