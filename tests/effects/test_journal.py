"""The journal of effects: the same in each runtime, on fixtures and in real calls."""

import json
import threading

import pytest
from effects.tools import TRACKER, brief, calls, last_run, post, python, sender, writer
from harness.database import holders
from harness.served import Served
from harness.specs import write_files
from harness.waiting import until

FILES = {"notes.txt": "one\n", "old.txt": "moved\n", "junk.tmp": "junk\n"}
SHELL = "echo new > made.txt; echo two >> notes.txt; mv old.txt new.txt; rm junk.tmp"
SEND = "toolcrib.http.post('URL', json={'n': 1}, headers={'X-Team': 'red'})"
CHORES = {
    "python": python(
        "chores",
        SEND,
        "Path('made.txt').write_text('new\\n')",
        "with open('notes.txt', 'a') as notes: notes.write('two\\n')",
        "os.rename('old.txt', 'new.txt')",
        "os.remove('junk.tmp')",
    )["code"],
    "javascript": """
import fs from 'node:fs';
export async function chores() {
  const headers = { 'X-Team': 'red', 'Content-Type': 'application/json' };
  await fetch('URL', { method: 'POST', headers, body: '{"n": 1}' });
  fs.writeFileSync('made.txt', 'new\\n');
  fs.appendFileSync('notes.txt', 'two\\n');
  fs.renameSync('old.txt', 'new.txt');
  fs.unlinkSync('junk.tmp');
  return null;
}
""",
    "bash": f"""set -e
curl -s -H 'X-Team: red' -H 'Content-Type: application/json' -d '{{"n": 1}}' URL
{SHELL}
""",
    "hybrid": python("chores", SEND, f"toolcrib.sh({SHELL!r}, check=True)")["code"],
    "native-python": python(
        "chores", "import subprocess", SEND, f"subprocess.run(['sh', '-ec', {SHELL!r}], check=True)"
    )["code"],
}


def chores(runtime, server):
    url = server.route("/log", "ok")
    files = {f"$PROJECT/{name}": text for name, text in FILES.items()}
    native = {"native": True} if runtime == "native-python" else {}
    return python("chores", "pass") | {
        "implementation": runtime,
        "code": CHORES[runtime].replace("URL", url),
        "permissions": {"write": ["$PROJECT"], "net": [server.host], **native},
        "examples": [{"args": {}, "files": files, "http": [{"url": url, "method": "POST"}]}],
    }


def assert_chores(effects, server, has_diff=True):
    assert sorted(brief(effects)) == [
        "change notes.txt",
        "create made.txt",
        "delete junk.tmp",
        "rename old.txt new.txt",
        f"request POST {server.url('/log')}",
    ]
    kinds = {effect["kind"]: effect for effect in effects}
    request = kinds["request"]
    assert (request["body"], request["headers"]["x-team"], request["status"]) == (
        {"n": 1},
        "red",
        200,
    )
    assert kinds["create"]["text"] == "new\n"
    assert kinds["change"]["text"] == "one\ntwo\n"
    if has_diff:
        assert " one\n+two\n" in kinds["change"]["diff"]


@pytest.mark.parametrize("runtime", CHORES)
def test_each_runtime_has_the_same_journal(crib, server, runtime, request):
    if runtime == "native-python":
        request.getfixturevalue("confinement")
    write_files(crib.project, FILES)
    proposal = crib.propose(chores(runtime, server), code=0)
    assert_chores(proposal["effects"][0]["effects"], server)
    assert (server.requests, (crib.project / "junk.tmp").exists()) == ([], True)
    crib.run("approve", proposal["id"])
    crib.answer("chores")
    # The host does not know what a real file held before a child program changed it.
    assert_chores(last_run(crib, "chores")["effects"], server, runtime != "native-python")


def test_a_workflow_shows_what_its_steps_did(crib, server):
    inner = chores("python", server)
    crib.install(inner)
    write_files(crib.project, FILES)
    flow = inner | {
        "name": "flow",
        "implementation": "workflow",
        "permissions": {"tools": ["chores"]},
        "code": {"steps": [{"id": "only", "tool": "chores", "args": {}}]},
    }
    proposal = crib.install(flow)
    crib.answer("flow")
    for effects in (proposal["effects"][0]["effects"], last_run(crib, "flow")["effects"]):
        assert brief(effects) == ["call chores"]
        assert_chores(effects[0]["effects"], server)


NET_CHANGES = {
    "replaced": (
        "Path('a.part').write_text('new'); os.replace('a.part', 'a.txt')",
        ["change a.txt"],
    ),
    "published": (
        "Path('b.part').write_text('new'); os.replace('b.part', 'b.txt')",
        ["create b.txt"],
    ),
    "rewritten": ("Path('a.txt').write_text('old')", []),
    "scratch": ("Path(os.environ['TMPDIR'], 'b').write_text('x')", []),
    "cleaned": ("Path('b').write_text('x'); os.remove('b')", []),
}


def test_only_the_net_change_to_files_is_listed(crib, in_runtime):
    files = {"a.txt": "old"}
    fixtures = {f"$PROJECT/{name}": text for name, text in files.items()}
    way = {"type": "string", "enum": list(NET_CHANGES), "required": True, "description": "How."}
    spec = writer(
        "save",
        *(f"if way == {name!r}: {line}" for name, (line, _) in NET_CHANGES.items()),
        parameters={"way": way},
        examples=[{"args": {"way": name}, "files": fixtures} for name in NET_CHANGES],
    )
    wanted = [effects for _, effects in NET_CHANGES.values()]
    shown = crib.install(in_runtime(spec))["effects"]
    assert [brief(call["effects"]) for call in shown] == wanted
    found = []
    for name in NET_CHANGES:
        write_files(crib.project, files)
        crib.answer("save", {"way": name})
        found.append(brief(last_run(crib, "save")["effects"]))
    assert found == wanted


def test_a_renamed_folder_is_one_effect(crib, in_runtime):
    files = {"logs/1.log": "1", "logs/old/2.log": "2"}
    spec = writer(
        "archive",
        "os.rename('logs', 'archive')",
        examples=[{"args": {}, "files": {f"$PROJECT/{name}": files[name] for name in files}}],
    )
    on_fixtures = crib.install(in_runtime(spec))["effects"][0]["effects"]
    write_files(crib.project, files)
    crib.answer("archive")
    for effects in (on_fixtures, last_run(crib, "archive")["effects"]):
        assert brief(effects) == ["rename logs archive"]


def test_a_run_says_what_it_did_in_words(crib):
    crib.install(writer("tidy", "os.remove('junk.tmp')"))
    write_files(crib.project, {"junk.tmp": "junk"})
    crib.answer("tidy")
    assert "deletes junk.tmp" in crib.raw("runs", calls(crib, "tidy")[0]["id"]).stdout


def test_a_secret_is_in_no_effect_and_no_recording(crib, server):
    secret = "made-up-value-4711"
    url = server.route("/echo", lambda request: {"you": request.headers["Authorization"]})
    crib.run("secret", "set", "TOKEN", stdin=secret)
    spec = python(
        "echo",
        "token = os.environ['TOKEN']",
        f"reply = toolcrib.http.post(f'{url}?key={{token}}', headers={{'Authorization': token}})",
        "Path('copy.txt').write_text(reply.text + Path('pasted.txt').read_text())",
        "os.remove('pasted.txt')",
        permissions={
            "net": [server.host],
            "write": ["$PROJECT"],
            "secrets": {"TOKEN": [server.host]},
        },
    )
    crib.install(spec)
    before = holders(crib, secret)
    write_files(crib.project, {"pasted.txt": f"The key is {secret}."})
    crib.answer("echo")
    assert server.requests[0].headers["Authorization"] == secret
    run = last_run(crib, "echo")
    assert (len(run["effects"]), run["has_recording"]) == (3, True)
    assert secret not in json.dumps([run, crib.run("keep", run["id"])])
    # A revert has to bring the deleted file back as it was.
    assert [name for name in holders(crib, secret) if not name.startswith("changes/")] == before


def test_a_request_that_no_fixture_answers_is_still_shown(crib):
    spec = sender("file_ticket", post("{'title': title}"), examples=[])
    proposal = Served(crib).propose(spec | {"request_args": {"title": "Leak"}})
    (call,) = proposal["effects"]
    (effect,) = call["effects"]
    assert call["is_request"]
    assert (effect["body"], effect["status"]) == ({"title": "Leak"}, None)
    assert "tracker.test" in call["missing_fixture"]
    assert f"POST {TRACKER}/tickets" in crib.raw("review", proposal["id"]).stdout


def test_a_running_call_shows_its_effects_so_far(crib, server):
    release = threading.Event()
    first = server.route("/first")
    second = server.route("/second", lambda _: str(release.wait(100)))
    spec = python(
        "slow",
        "Path('begun.txt').write_text('yes')",
        f"toolcrib.http.post('{first}')",
        f"toolcrib.http.post('{second}')",
        permissions={"net": [server.host], "write": ["$PROJECT"]},
    )
    crib.install(spec)
    served = Served(crib)
    reply = served.begin("slow")
    wanted = {"create begun.txt", f"request POST {first}"}
    try:
        until(lambda: len(server.requests) == 2 and calls(crib, "slow"))
        until(lambda: wanted <= set(brief(last_run(crib, "slow")["effects"] or [])), 10)
    finally:
        release.set()
    assert served.finish(reply)["status"] == "success"
    until(lambda: last_run(crib, "slow")["result"])
    assert sorted(brief(last_run(crib, "slow")["effects"])) == sorted(
        [*wanted, f"request POST {second}"]
    )


def test_a_call_that_fails_or_times_out_has_changed_no_file(crib, in_runtime):
    spec = writer(
        "halfway",
        "order = Path('order').read_text()",
        "Path(f'{order}.txt').write_text('half')",
        "time.sleep(60 if order == 'hang' else 0)",
        "raise ValueError(order)",
        limits={"timeout_s": 2},
    )
    crib.install(in_runtime(spec))
    for order, code in (("crash", "EXECUTION_FAILED"), ("hang", "TIMEOUT")):
        write_files(crib.project, {"order": order})
        assert crib.error("halfway")["code"] == code
        assert last_run(crib, "halfway")["effects"] == []
        assert not (crib.project / f"{order}.txt").exists()
