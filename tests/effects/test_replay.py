"""Real calls are recorded with what they read, and replayed with no server and no disk."""

import json
import os
import shutil
import time

import pytest
from effects.tools import brief, calls, last_run, python, replays, writer
from harness.database import execute, holders
from harness.evidence import check
from harness.loopback import Reply, Server
from harness.served import Served
from harness.specs import TEXT, read_files, write_files


def assert_replayed_alike(proposal):
    changes = proposal["changes"]
    assert changes["compared_private"] > 0
    private = [
        call
        for part in ("behaviour", "effects", "not_comparable")
        for call in changes[part]
        if call["private"]
    ]
    assert private == []


def test_polling_and_paging_are_replayed_in_order(crib):
    def export(total):
        return python(
            "export",
            "polls = 1",
            f"while toolcrib.http.get('{job}').text != 'done': polls += 1",
            f"url, rows = '{pages}?page=1', []",
            "while url:",
            "    reply = toolcrib.http.get(url)",
            "    rows, url = rows + reply.json(), reply.headers.get('x-next')",
            f"toolcrib.http.post('{report}', json={{'polls': polls, 'total': {total}}})",
            permissions={"net": [server.host]},
        )

    def page(request):
        is_first = request.path.endswith("=1")
        return Reply([1, 2], headers={"X-Next": f"{pages}?page=2"}) if is_first else [40]

    with Server() as server:
        states = iter(["busy", "busy", "done"])
        job = server.route("/job", lambda _: next(states))
        pages, report = server.route("/rows", page), server.route("/report")
        crib.install(export("sum(rows)"))
        crib.answer("export")
    assert_replayed_alike(crib.propose(export("sum(reversed(rows))"), code=0))
    (call,) = replays(crib.propose(export("sum(rows[:2])"), code=0), "effects")
    assert call["before"][-1]["body"] == {"polls": 3, "total": 43}
    assert call["after"][-1]["body"] == {"polls": 3, "total": 3}


def test_files_are_replayed_with_their_ages_under_an_absolute_path(crib, in_runtime):
    logs = crib.project / "logs"
    # Few made-up inputs fit this, which keeps the checks quick.
    folder = {**TEXT, "pattern": "^/[^ ]*/logs$"}

    def prune(days):
        spec = writer(
            "prune",
            "for path in sorted(Path(folder).glob('*.log')):",
            f"    if time.time() - path.stat().st_mtime > {days} * 86400: path.unlink()",
            parameters={"folder": folder},
        )
        return in_runtime(spec)

    crib.install(prune("30"))
    for age in (1, 10, 40):
        write_files(logs, {f"{age}.log": str(age)})
        os.utime(logs / f"{age}.log", (time.time() - age * 86400,) * 2)
    crib.answer("prune", {"folder": str(logs)})
    shutil.rmtree(logs)
    assert_replayed_alike(crib.propose(prune("5 * 6"), code=0))
    (call,) = replays(crib.propose(prune("3"), code=0), "effects")
    assert brief(call["before"]) == ["delete logs/40.log"]
    assert sorted(brief(call["after"])) == ["delete logs/10.log", "delete logs/40.log"]
    assert read_files(crib.project) == {}


def test_a_call_is_replayed_with_the_state_that_it_found(crib):
    def count(step):
        return python(
            "count",
            "n = toolcrib.state.get('n', 0)",
            f"toolcrib.state.set('n', {step})",
            "return n",
        )

    crib.install(count("n + 1"))
    assert [crib.answer("count") for _ in range(3)] == [0, 1, 2]
    (call,) = replays(crib.propose(count("(n + 1) % 3"), code=0), "effects")
    assert (call["before"][0]["value"], call["after"][0]["value"]) == (3, 0)
    assert crib.answer("count") == 3


def test_a_version_that_reads_what_was_not_recorded_is_not_called_the_same(crib):
    def read(name):
        code = f"return Path({name!r}).read_text()"
        return python("read", code, permissions={"read": ["$PROJECT"]})

    crib.install(read("a.txt"))
    write_files(crib.project, {"a.txt": "same", "b.txt": "same"})
    crib.answer("read")
    changes = crib.propose(read("b.txt"), code=0)["changes"]
    assert any(call["private"] for call in changes["not_comparable"] + changes["behaviour"])


def copier(text="text"):
    """Its example's file is short, so only a real call shows what it does with a long one."""
    return writer(
        "copy",
        "text = Path('in.txt').read_text()",
        f"Path('out.txt').write_text({text})",
        "return 'copied'",
        examples=[{"args": {}, "files": {"$PROJECT/in.txt": "a"}, "result": "copied"}],
    )


PRIVATE = "salary of ada"


@pytest.fixture
def copied(crib):
    """A library with one real call, which read and wrote a private text."""
    crib.install(copier())
    write_files(crib.project, {"in.txt": PRIVATE})
    crib.answer("copy")
    assert holders(crib, PRIVATE)
    return crib


def test_only_a_person_sees_what_came_of_a_replay(copied):
    served = Served(copied)
    proposed = served.propose(copier("text[:10]"))
    assert replays(copied.run("review", proposed["id"]), "effects")
    shell, run = copied.as_agent(), calls(copied, "copy")[0]["id"]
    for proposal in (proposed, shell.run("review", proposed["id"])):
        assert (proposal["changes"]["effects"], proposal["changes"]["compared"]) == ([], 1)
        assert check(proposal, "behaviour")["status"] == "passed"
    seen = [json.dumps(proposed), json.dumps(served.call("describe_tool", {"name": "copy"}))]
    commands = [["review", proposed["id"]], ["proposals"], ["audit"], ["runs", run], ["keep", run]]
    seen += [shell.raw("--json", *words).stdout for words in commands]
    digest = copied.run("keep", run)["digest"]
    assert shell.refusal("keep", run, "--digest", digest)["code"] == "REFUSED"
    version = copied.run("approve", proposed["id"])["version"]
    commands = [["diff", "copy", "1.0.0", version], ["history", "copy"], ["audit"]]
    seen += [shell.raw("--json", *words).stdout for words in commands]
    for text in seen:
        assert "salary" not in text
        assert '"kind":"changed_effects"' not in text.replace(" ", "")
        assert '"changed_effects":1' not in text.replace(" ", "")
        assert "what it does changed" not in text


def turn_off(crib):
    crib.run("recording", "copy", "off")
    crib.answer("copy")
    run = last_run(crib, "copy")
    assert (run["effects"], run["has_recording"]) == (None, False)


def erase(crib):
    crib.run("remove", "copy")
    crib.run("erase", "copy")


def expire(crib):
    for table in ("runs", "replays"):
        execute(crib, f"UPDATE {table} SET started_at = started_at - 40 * 86400000")
    write_files(crib.project, {"in.txt": "a", "out.txt": "a"})
    crib.answer("copy")
    assert len(calls(crib, "copy")) == 1


@pytest.mark.parametrize("forget", [turn_off, erase, expire])
def test_effects_recordings_and_replays_go_with_their_runs(copied, forget):
    assert replays(copied.propose(copier("text[:10]"), code=0), "effects")
    forget(copied)
    assert holders(copied, "salary of") == []


def test_a_real_call_is_kept_as_an_example_that_guards_its_effects(crib, server):
    def forward(body, **fields):
        return python(
            "forward",
            f"owner = toolcrib.http.get('{owner}').json()",
            "note = Path('note.txt').read_text()",
            f"toolcrib.http.post('{inbox}', json={body})",
            "return 'sent'",
            permissions={"net": [server.host], "read": ["$PROJECT"]},
            **fields,
        )

    owner = server.route("/owner", {"name": "Ada"}, headers={"Set-Cookie": "session=made-up"})
    inbox = server.route("/inbox")
    crib.install(forward("{'to': owner['name'], 'note': note}"))
    write_files(crib.project, {"note.txt": "Hello", "unread.txt": "Not read"})
    crib.answer("forward")
    run = calls(crib, "forward")[0]["id"]
    preview = crib.run("keep", run)
    example = preview["example"]
    assert (preview["problem"], example["files"]) == (None, {"$PROJECT/note.txt": "Hello"})
    assert example["effects"][0]["body"] == {"to": "Ada", "note": "Hello"}
    assert "session" not in preview["yaml"]
    assert crib.run("proposals") == []

    assert crib.refusal("keep", run, "--digest", "0" * 64)["code"] == "DIGEST_MISMATCH"
    kept = crib.run("keep", run, "--digest", preview["digest"])
    assert (kept["state"], kept["effects"][0]["asserted"]) == ("pending", True)
    crib.run("approve", kept["id"])
    assert len(server.requests) == 2
    broken = crib.propose(forward("{'to': 'all', 'note': note}", examples=[example]))
    assert broken["state"] == "failed"


def test_a_kept_example_does_not_assert_an_id_that_is_new_each_time(crib, server):
    inbox = server.route("/inbox")
    line = f"toolcrib.http.post('{inbox}', json={{'id': str(uuid.uuid4())}})"
    crib.install(python("ping", line, permissions={"net": [server.host]}))
    crib.answer("ping")
    preview = crib.run("keep", calls(crib, "ping")[0]["id"])
    assert preview["problem"] is None
    assert preview["example"]["effects"] == [{"kind": "request", "method": "POST", "url": inbox}]
