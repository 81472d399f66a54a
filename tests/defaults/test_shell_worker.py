"""The shell runs in a worker, and whatever a script does ends no more than that."""

import os
import signal
from pathlib import Path

import pytest
from harness.processes import is_running, linux_only, megabytes, shell_workers, status
from harness.served import Served
from harness.waiting import until
from runtimes.specs import spec

pytestmark = linux_only

RUNAWAY = 'step=\'eval "$step"\'; eval "$step"'
SPIN = "curl -s {}; while true; do sleep 1; done"


def evaluator(name, **limits):
    permissions = {"write": ["$PROJECT"], "net": ["127.0.0.1"]}
    return spec("bash", 'eval "$text"', name, permissions=permissions, limits=limits)


@pytest.fixture(scope="module")
def library(shared_crib):
    shared_crib.env["DEPLOY_KEY"] = "from the host"
    shared_crib.install(evaluator("small", memory_mb=64, timeout_s=120))
    shared_crib.install(evaluator("brief", timeout_s=2))
    return shared_crib


@pytest.fixture
def served(library):
    served = Served(library)
    yield served
    served.process.kill()


def spinning(server, served, name="small"):
    """A call that has begun and will not end by itself, and the workers at that moment."""
    reply = served.begin(name, {"text": SPIN.format(server.route("/begun"))})
    until(lambda: server.requests)
    workers = shell_workers(served.process.pid)
    assert workers
    return reply, workers


def test_a_runaway_proposal_fails_its_checks_and_ends_no_server(crib):
    proposer, bystander = Served(crib), Served(crib)
    proposal = proposer.propose(spec("bash", RUNAWAY, examples=[{"args": {}}]))
    assert proposal["state"] == "failed"
    assert [server.ask("ping")["result"] for server in (proposer, bystander)] == [{}, {}]
    assert crib.run("review", proposal["id"])["state"] == "failed"


@pytest.mark.parametrize(
    "script",
    [
        RUNAWAY,
        'echo \'source "$TMPDIR/loop"\' > "$TMPDIR/loop"; source "$TMPDIR/loop"',
        "jq -n 'def deeper: [deeper]; deeper'",
    ],
    ids=["eval", "source", "jq"],
)
def test_endless_recursion_ends_one_call(served, script):
    assert served.error("small", {"text": script})["message"]
    assert served.answer("small", {"text": "echo alive"}) == "alive"


def test_a_hybrid_tools_shell_is_in_a_worker_too(crib):
    code = "import toolcrib\ndef subject(text):\n    return toolcrib.sh(text).stdout\n"
    crib.install(spec("hybrid", code))
    served = Served(crib)
    served.call("subject", {"text": RUNAWAY})
    assert served.answer("subject", {"text": "echo alive"}).strip() == "alive"


def test_the_memory_limit_is_real_and_spares_the_server(library, served):
    logs = library.project / "logs"
    logs.mkdir()
    (logs / "0").write_text("a line of a log\n" * 500_000)
    for number in range(1, 100):
        os.link(logs / "0", logs / str(number))
    served.answer("small", {"text": "true"})
    before = megabytes(served.process.pid, "VmHWM")
    assert served.error("small", {"text": "all=$(cat logs/*)"})["code"] == "OUT_OF_MEMORY"
    assert megabytes(served.process.pid, "VmHWM") < before + 200
    assert served.answer("small", {"text": "echo alive"}) == "alive"


def test_a_timeout_ends_the_worker(server, served):
    reply, workers = spinning(server, served, "brief")
    assert served.finish(reply)["error"]["code"] == "TIMEOUT"
    until(lambda: not all(map(is_running, workers)))


def test_a_cancelled_call_ends_the_worker(server, served):
    reply, workers = spinning(server, served)
    served.notify("notifications/cancelled", requestId=reply.id)
    until(lambda: not all(map(is_running, workers)))


def test_a_worker_that_is_killed_fails_its_call_only(server, served):
    reply, workers = spinning(server, served)
    for worker in workers:
        os.kill(worker, signal.SIGKILL)
    assert served.finish(reply)["status"] == "error"
    assert served.answer("small", {"text": "echo alive"}) == "alive"


def test_no_worker_outlives_its_server(server, served):
    _, workers = spinning(server, served)
    served.process.kill()
    until(lambda: not any(map(is_running, workers)))


def test_a_worker_that_is_used_again_remembers_nothing(served):
    leave = 'export LEFT=1; left() { :; }; cd /; set -o noglob; touch "$TMPDIR/left"'
    look = 'echo "${LEFT:-}$(type -t left)$(ls "$TMPDIR")"; [ "$PWD" = "$PROJECT" ]'
    served.answer("small", {"text": leave})
    workers = shell_workers(served.process.pid)
    assert served.answer("small", {"text": look}) == ""
    assert workers & shell_workers(served.process.pid)


@pytest.mark.usefixtures("confinement")
def test_a_worker_has_no_rights_of_its_own(library, server, served):
    _, workers = spinning(server, served)
    for worker in workers:
        assert (status(worker)["NoNewPrivs"], status(worker)["Seccomp"]) == ("1", "2")
        if os.geteuid() != 0:
            # It hides the rest from its own user.
            continue
        assert b"DEPLOY_KEY" not in Path(f"/proc/{worker}/environ").read_bytes()
        held = [os.readlink(link) for link in Path(f"/proc/{worker}/fd").iterdir()]
        assert [path for path in held if path.startswith(str(library.root))] == []
    assert library.diagnosis("shell")["status"] == "passed"
