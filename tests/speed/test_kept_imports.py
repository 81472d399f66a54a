"""Snapshots and fork servers are really used, are checked, and stay few."""

import uuid

from harness.crib import CACHE
from harness.processes import descendants, is_running, linux_only, status
from harness.waiting import until
from speed.importers import Importers

CODE = "import label\n\ndef subject(text):\n    return label.TEXT\n"


def snapshots():
    return set((CACHE / "snapshots").glob("*.memory"))


def test_a_damaged_snapshot_is_made_again(crib, index):
    index.use_in(crib)
    text, known = uuid.uuid4().hex, snapshots()
    requirement = index.publish("label", {"label.py": f"TEXT = {text!r}"})
    name = Importers(crib, "python").install(CODE, requirement)
    assert crib.answer(name, {"text": ""}) == text
    # The checks run in another time zone, and so may have made one of their own.
    made = [path for path in snapshots() - known if text.encode() in path.read_bytes()]
    for path in made:
        path.write_bytes(path.read_bytes().replace(text.encode(), b"x" * len(text)))

    assert crib.answer(name, {"text": ""}) == text
    assert any(text.encode() in path.read_bytes() for path in made)


@linux_only
def test_only_a_few_fork_servers_wait_and_they_end_with_their_server(crib, index, confinement):
    index.use_in(crib)
    requirement = index.publish("label", {"label.py": "TEXT = 'kept'"}, version="2.0")
    tools = Importers(crib, "native-python")
    server = tools.served.process

    def forking():
        return {pid for pid, line in descendants(server.pid).items() if "--fork-server" in line}

    def servers():
        found = forking()
        return {pid for pid in found if is_running(pid) and int(status(pid)["PPid"]) not in found}

    for _ in range(5):
        assert tools.answer(tools.install(CODE, requirement)) == "kept"
    until(lambda: len(servers()) == 4)

    left = forking()
    server.kill()
    until(lambda: not any(map(is_running, left)))
