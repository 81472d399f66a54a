"""When a native call answers, the locks that it took on real files are free."""

import pytest
from defaults.lesser_kernel import CALLS, has_landlock, without
from harness.processes import linux_only
from harness.served import Served
from harness.specs import write_files
from runtimes.specs import spec

fcntl = pytest.importorskip("fcntl")

pytestmark = [
    linux_only,
    pytest.mark.skipif(not CALLS, reason="this processor's system calls are not listed"),
    pytest.mark.skipif(not has_landlock(), reason="this kernel has no Landlock"),
    pytest.mark.usefixtures("confinement"),
]

# The kernel frees a killed process's memory before its locks, so the ballast makes them linger.
HOLDER = """
    import fcntl, os, time

    ballast = []

    def hold():
        fcntl.flock(os.open("data/shared", os.O_RDONLY), fcntl.LOCK_EX)
        ballast.append(b"x" * (300 << 20))

    def hold_in_child():
        ready, tell = os.pipe()
        if os.fork() == 0:
            os.closerange(1, 3)
            hold()
            os.write(tell, b"!")
            time.sleep(600)
        os.read(ready, 1)

    def subject(text):
        if text:
            hold_in_child() if text == "child" else hold()
        if text == "raise":
            raise ValueError(text)
        return text
"""


@pytest.mark.parametrize("lacks", [(), ("namespaces",), ("namespaces", "landlock")], ids=str)
def test_another_program_gets_the_lock_at_once(crib, lacks):
    write_files(crib.project, {"data/shared": ""})
    fields = {"permissions": {"read": ["$PROJECT/data"]}, "examples": [{"args": {}, "result": ""}]}
    crib.install(spec("native-python", HOLDER, **fields))
    machine = without(crib, *lacks) if lacks else crib
    if "landlock" in lacks:
        machine.run("unconfined", "subject", "on")
    served = Served(machine)
    with (crib.project / "data/shared").open() as shared:
        for how, status in [("return", "success"), ("raise", "error"), ("child", "success")] * 2:
            assert served.call("subject", {"text": how})["status"] == status
            fcntl.flock(shared, fcntl.LOCK_EX | fcntl.LOCK_NB)
            fcntl.flock(shared, fcntl.LOCK_UN)
