"""An agent's own code calls read-only tools, and nothing else."""

import json

import pytest
from agents.reading import listed, reply, size
from harness.served import Served
from harness.specs import TEXT, read_files, shout, tool, write_files
from harness.waiting import until

LANGUAGES = ["python", "javascript"]
ORDERS = tool("def orders():\n    return [{'id': n, 'total': n % 10} for n in range(9000)]")
SHOW = tool(
    "def show(path):\n    return open(path).read()",
    parameters={"path": TEXT},
    permissions={"read": ["$PROJECT"]},
)


def run(served, code, language="python"):
    return served.call("run_code", {"code": code, "language": language})


def calling(name, **args):
    """The same text in both languages."""
    return f"toolcrib.call({json.dumps(name)}, {json.dumps(args)})"


def denial(result):
    assert result["error"] and result["error"]["code"] == "PERMISSION_DENIED", result
    return result["error"]


@pytest.fixture(scope="module")
def library(shared_crib):
    for spec in (shout(), ORDERS, SHOW):
        shared_crib.install(spec)
    write_files(shared_crib.project, {"a.txt": "in the project"})
    return shared_crib


@pytest.fixture(scope="module")
def served(library):
    return Served(library)


@pytest.mark.parametrize(
    ("language", "code", "answer"),
    [
        ("python", "x = 6\nx * 7", 42),
        ("python", "result = {'a': [1]}", {"a": [1]}),
        ("python", "result = 1\n0", 0),
        ("python", "for n in range(9):\n    if n > 2:\n        return n", 3),
        ("python", "from math import *\nreturn floor(pi)", 3),
        ("python", "n: int = 0\ndef add():\n    global n\n    n += 1\nadd()\nreturn n", 1),
        ("python", "async def one():\n    return 1\nreturn await one()", 1),
        ("python", "rows = [1, 2]\nif not rows:\n    return 0\nsum(rows)", 3),
        ("python", "result = 3\nif not result:\n    return 0", 3),
        ("python", "print('one')\nprint('two')", "one\ntwo\n"),
        ("python", "n = 2\ndef twice(x):\n    return n * x\n[twice(x) for x in (1, 2)]", [2, 4]),
        ("python", "async def one():\n    return 1\nawait one()", 1),
        ("python", "import toolcrib\ntoolcrib.call('shout', text='é')", "É"),
        ("python", "# Nothing.", None),
        ("javascript", "const x = 6\nx * 7 // The answer.", 42),
        ("javascript", "const result = {a: [1]};", {"a": [1]}),
        ("javascript", "const result = 1; console.log('note')", 1),
        ("javascript", "for (let n = 0; ; n++) if (n > 2) return n", 3),
        ("javascript", "console.log('one'); console.log('two')", "one\ntwo\n"),
        ("javascript", "'é'", "é"),
        ("javascript", "({a: 1})", {"a": 1}),
        ("javascript", "await Promise.all([toolcrib.call('shout', {text: 'a'})])", ["A"]),
        ("javascript", "import {call} from 'toolcrib'\ncall('shout', {text: 'é'})", "É"),
        (
            "javascript",
            "import * as toolcrib from 'toolcrib'\ntoolcrib.call('shout', {text: 'a'})",
            "A",
        ),
        ("javascript", "// Nothing.", None),
    ],
)
def test_the_answer_is_what_the_author_would_expect(served, language, code, answer):
    result = run(served, code, language)
    assert (result["error"], result["result"]) == (None, answer)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "sum(row['total'] for row in toolcrib.call('orders'))"),
        ("javascript", "toolcrib.call('orders', {}).reduce((sum, row) => sum + row.total, 0)"),
    ],
)
def test_only_what_it_computes_comes_back_with_a_way_to_keep_it(served, language, code):
    answer = reply(served, "run_code", {"code": code, "language": language})
    assert answer["structuredContent"]["result"] == 40_500 and size(answer) < 600
    assert "propose_tool" in answer["structuredContent"]["additional"]["next_step"]


@pytest.mark.parametrize(
    ("language", "code", "word"),
    [
        ("python", "x = 1\nmissing + x", "missing"),
        ("python", "x = 1\nx +* 2", "SyntaxError"),
        ("javascript", "const x = 1\nmissing + x", "missing"),
        ("javascript", "const x = 1\nx +* 2", "SyntaxError"),
    ],
)
def test_a_mistake_is_named_with_the_authors_line(served, language, code, word):
    error = run(served, code, language)["error"]
    assert word in json.dumps(error) and error.get("line") == 2, error


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_inner_calls_error_keeps_its_code(served, language):
    assert run(served, calling("shout"), language)["error"]["code"] == "MISSING_PARAMETER"
    error = run(served, calling("shuot"), language)["error"]
    assert error["code"] == "UNKNOWN_TOOL" and "shout" in json.dumps(error)


def test_bad_input_is_refused(served):
    assert served.error("run_code", {})["code"] == "MISSING_PARAMETER"
    assert "python" in json.dumps(run(served, "1", "ruby")["error"])
    assert run(served, "#" * 300_000)["error"]["code"] == "INVALID_INPUT"
    assert run(served, "object()")["error"]["code"] == "DATA_FORMAT_ERROR"


def test_each_run_is_fresh(served):
    assert run(served, "toolcrib.kept = 1; open('/scratch/a', 'w').write('a')")["result"] == 1
    looking = "import os; [hasattr(toolcrib, 'kept'), os.path.exists('/scratch/a')]"
    assert run(served, looking)["result"] == [False, False]


def test_nothing_is_left_in_state_for_another_caller(library, served):
    assert run(served, "toolcrib.state['note'] = 'left behind'; 1")["result"] == 1
    for caller in (served, Served(library, name="other")):
        assert run(caller, "toolcrib.state.get('note', 'none')")["result"] == "none"


def test_it_has_no_grant_though_its_tools_keep_theirs(library, served, server):
    path, url = str(library.project / "a.txt"), server.route("/", "page")
    library.run("config", "set", "variables.SERVICE", "an address")
    assert run(served, calling("show", path=path))["result"] == "in the project"
    denial(run(served, f"open({path!r}).read()"))
    denial(run(served, f"open({path!r}, 'w').write('changed')"))
    denial(run(served, f"import urllib.request; urllib.request.urlopen({url!r}).status"))
    denial(run(served, f"(await fetch({url!r})).status", "javascript"))
    denial(run(served, "toolcrib.model('Hello.')"))
    assert run(served, "import os; 'SERVICE' in os.environ")["result"] is False
    assert server.requests == [] and read_files(library.project) == {"a.txt": b"in the project"}


@pytest.mark.parametrize("name", ["propose_tool", "call_tool", "run_code", "code_execution_tool"])
def test_toolcribs_own_tools_are_out_of_its_reach(served, name):
    assert run(served, calling(name))["error"]["code"] in ("PERMISSION_DENIED", "UNKNOWN_TOOL")


def test_a_tool_that_can_change_something_is_refused_even_if_admitted(crib, server):
    crib.install(shout())
    served = Served(crib)
    kinds = {
        "writes": {"write": ["$PROJECT"]},
        "creates": {"create": ["$PROJECT"]},
        "posts": {"net": [server.host]},
        "connects": {"tcp": [server.host]},
        "delegates": {"tools": ["shout"]},
    }
    crib.run("config", "set", "run_code_tools", json.dumps([*kinds]))
    for name, permissions in kinds.items():
        crib.install(tool(f"def {name}():\n    return 1", permissions=permissions))
        assert "not read-only" in denial(run(served, calling(name)))["message"]


def test_a_grant_that_lets_a_tool_write_takes_it_out_of_reach(crib):
    crib.install(shout())
    served = Served(crib)
    assert run(served, calling("shout", text="a"))["result"] == "A"
    crib.run("grant", "shout", "--write", "$PROJECT")
    denial(run(served, calling("shout", text="a")))


def test_a_tool_that_could_carry_data_out_is_admitted_one_by_one(crib, server):
    url = server.route("/", "page")
    for name in ("fetches", "also_fetches"):
        code = f"import toolcrib\ndef {name}():\n    return toolcrib.http.get({url!r}).text"
        crib.install(tool(code, permissions={"net": [f"GET {server.host}"]}))
    crib.install(tool("def asks():\n    return 1", permissions={"model": True}))
    served = Served(crib)
    assert listed(served)["run_code"]["annotations"] == {
        "readOnlyHint": True,
        "openWorldHint": False,
    }
    assert "run_code_tools" in denial(run(served, calling("fetches")))["suggestion"]
    assert crib.as_agent().refusal("config", "set", "run_code_tools", '["fetches"]')
    assert server.requests == []

    crib.run("config", "set", "run_code_tools", '["fetches"]')
    assert until(lambda: run(served, calling("fetches"))["result"]) == "page"
    for name in ("also_fetches", "asks"):
        denial(run(served, calling(name)))
    annotations = listed(served)["run_code"]["annotations"]
    assert (annotations["readOnlyHint"], annotations["openWorldHint"]) == (False, True)


def test_a_profile_binds_run_code_and_each_inner_call(library):
    def under(name, *rules):
        library.run("profile", "set", name, *rules)
        return Served(library, "--profile", name)

    for closed in (under("only", "--allow", "shout"), under("never", "--deny", "run_code")):
        assert "run_code" not in listed(closed)
        denial(run(closed, "1"))
        assert closed.error("call_tool", {"name": "run_code", "arguments": {"code": "1"}})
    for narrow in (under("both", "--allow", "shout,run_code"), under("most", "--deny", "orders")):
        assert run(narrow, calling("shout", text="a"))["result"] == "A"
        for name in ("orders", "orders::orders"):
            denial(run(narrow, calling(name)))


def test_inner_calls_are_the_agents_runs_and_the_code_is_not_kept(crib):
    crib.install(shout())
    code = f"{calling('shout', text='a')} + 'unkept'"
    assert run(Served(crib, name="analyst"), code)["result"] == "Aunkept"
    calls = [each for each in crib.run("runs") if each["kind"] == "call"]
    assert sorted((each["tool"], each["caller"]) for each in calls) == [
        ("run_code", "agent:analyst"),
        ("shout", "agent:analyst"),
    ]
    assert crib.run("audit", "--verify")["ok"]
    assert not any(b"unkept" in content for content in read_files(crib.home).values())


def test_what_a_tool_with_recording_off_gave_is_written_nowhere(crib):
    crib.install(shout())
    crib.run("recording", "shout", "off")
    served, call = Served(crib), calling("shout", text="qzarigolq")
    for code in (call, f"print({call})", f"raise ValueError({call})"):
        assert "QZARIGOLQ" in json.dumps(run(served, code))
    assert not any(b"qzarigolq" in content.lower() for content in read_files(crib.home).values())


def test_cancelling_stops_the_code(library, served):
    def states():
        return [each["state"] for each in library.run("runs") if each["caller"] == "agent:spinner"]

    spinner = Served(library, name="spinner")
    spinning = spinner.begin("run_code", {"code": "while True: pass"})
    until(states)
    spinner.notify("notifications/cancelled", requestId=spinning.id)
    until(lambda: states() == ["stopped"])
    assert run(spinner, "1")["result"] == 1


def test_no_tool_may_take_its_name(served):
    error = served.error("propose_tool", tool("def run_code():\n    return 1"))
    assert "Toolcrib's own" in error["message"]
