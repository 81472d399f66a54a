"""The `run` tools of a context.yaml."""

import importlib
import sys
import types

import pytest
import skills_ref
from exchange.sources import install_context, reasons, states, strings, write_context
from harness.crib import REPOSITORY

AWKWARD = 'a b\'; touch made; echo "$(touch made)" `touch made` * {{text}} ${HOME}\nü'


def command(line, **fields):
    return {"cmd": line[0], "args": line[1:], **fields}


def test_a_tool_is_served_as_written_once_approved_and_runs_natively(crib):
    schema = strings("path", "dry-run", more="array")
    schema["properties"]["path"]["default"] = "src"
    args = ["%s|", "{{path}}", {"name": "--dry", "when": "{{dry-run}}"}, "{{more}}", 7]
    tool = {"id": "fix-Style", "description": "Fix the code's style.", "schema": schema}
    path = write_context(crib, [tool | {"commands": [command(["printf", *args])]}], documents=[1])
    (item,) = crib.run("import", path)["imported"]
    assert crib.error("fix-Style")["code"] == "UNKNOWN_TOOL"
    approved = crib.run("approve", item["proposal"])
    assert approved["safety_level"] == "dangerous"
    assert approved["rationale"] == "It runs `printf %s| {{path}} --dry {{more}} 7`."
    (served,) = crib.run("definitions")
    assert (served["name"], served["description"]) == ("fix-Style", "Fix the code's style.")
    assert served["inputSchema"]["properties"]["path"] == {"type": "string", "default": "src"}
    assert crib.answer("fix-Style")["output"] == "src|7|"
    arguments = {"path": AWKWARD, "dry-run": "yes", "more": ["x y", "z"]}
    assert crib.answer("fix-Style", arguments)["output"] == f"{AWKWARD}|--dry|x y|z|7|"
    assert skills_ref.validate(crib.skills / "fix-style") == []


def test_a_failing_command_stops_no_other_but_fails_the_call(crib):
    commands = [
        command(["sh", "-c", "echo broken >&2; exit 3"]),
        command(["no-such-program"]),
        command(["touch", "skipped"], when="{{really}}"),
        command(["touch", "last"]),
    ]
    install_context(crib, [{"id": "build", "schema": strings("really"), "commands": commands}])
    assert [path.name for path in crib.project.iterdir()] == ["context.yaml"]
    error = crib.error("build")
    assert (error["code"], error["message"]) == ("EXECUTION_FAILED", "sh exited with 3: broken")
    assert [each["exit_code"] for each in error["details"]["commands"]] == [3, 127, 0]
    assert {path.name for path in crib.project.iterdir()} == {"context.yaml", "last"}


def test_placeholders_the_environment_and_the_working_folder(crib):
    crib.env |= {"STAGE": "test", "GIT_AUTHOR_NAME": "me", "DEPLOY_TOKEN": "made-up-value"}
    (crib.project / "web").mkdir()
    (crib.root / "private.txt").write_text("private")
    forms = ["${STAGE}", "{{STAGE}}", "${NONE:-a}", "{{NONE:-b}}", "${NONE}", "{{ mode:-c }}"]
    forms += ["${GIT_AUTHOR_NAME}", "${DEPLOY_TOKEN}"]
    tool = {
        "id": "where",
        "schema": strings("mode"),
        "env": {"A": "{{mode}}", "B": "tool"},
        "workingDir": "web",
        "commands": [
            command(["echo", *forms]),
            command(["printenv", "A", "B"], env={"B": 2}),
            command(["pwd"]),
            command(["sh", "-c", "pwd; cat ../private.txt 2>/dev/null; true"], workingDir="."),
        ],
    }
    warnings = install_context(crib, [tool])["where"]
    assert "${NONE} is neither" in warnings
    assert "DEPLOY_TOKEN is a secret" in warnings
    crib.project, folder = crib.user, crib.project
    assert crib.answer("where", {"mode": "fast"})["output"].splitlines() == [
        "test test a b ${NONE} fast me ${DEPLOY_TOKEN}",
        "fast",
        "2",
        str(folder / "web"),
        str(folder),
    ]


def test_an_argument_reaches_a_shell_as_text(crib):
    scripts = [
        ["sh", "-c", "printf %s {{text}}"],
        ["bash", "-cu", 'printf %s "{{text}}"'],
        ["bash", "-c", "-o", "pipefail", "printf %s '{{text}}'"],
        ["env", "A=1", "sh", "-ec", '# Don\'t split it.\nprintf %s "$(printf %s ${text})"'],
        ["sh", "-c", 'push() { printf %s "$1"; }; push {{text}}'],
        ["sh", "-c", 'printf %s "$1"', "sh", "{{text}}"],
        ["sh", "second.sh", "-c", "{{text}}"],
    ]
    (crib.project / "second.sh").write_text('printf %s "$2"\n')
    tool = {"id": "say", "schema": strings("text"), "commands": [*map(command, scripts)]}
    install_context(crib, [tool])
    ran = crib.answer("say", {"text": AWKWARD})["commands"]
    assert [each["stdout"] for each in ran] == [AWKWARD] * len(scripts)
    assert not (crib.project / "made").exists()


def test_a_wrong_tool_is_named_and_stops_no_other(crib):
    fine = {"commands": [command(["true"])]}
    tools = [
        {"id": "docs:build", **fine},
        {"id": "docs-build", **fine},
        fine,
        {"id": "bare"},
        {"id": "odd", "type": "ftp"},
        {"id": "any", "schema": strings("program"), "commands": [command(["{{program}}"])]},
        {"id": "unquoted", "commands": [command(["echo", {"{path}": None}])]},
    ]
    report = crib.run("import", write_context(crib, tools))
    assert states(report) == {"docs-build": "pending"}
    wanted = [
        "earlier tool",
        "tools[2]",
        "bare",
        "ftp",
        "choose the program",
        "Quote a placeholder",
    ]
    for item, words in zip(report["refused"], wanted, strict=True):
        assert words in item["reason"]
    report = crib.run("import", write_context(crib, [fine]), code=1)
    assert "`id`: is missing" in reasons(report)["context.yaml"]


def test_a_field_that_is_not_used_is_a_warning(crib):
    tool = {"id": "list", "env": ["A=1"], "commands": [command(["ls"], workingdir="web")]}
    (item,) = crib.run("import", write_context(crib, [tool]))["imported"]
    assert item["warnings"] == [
        "`env` is not used, since it is not a map of names to values",
        "`workingdir` is not used. Did you mean `workingDir`?",
    ]


class ToolError(Exception):
    def __init__(self, code, message, **_):
        super().__init__(f"{code}: {message}")


@pytest.fixture
def line_for(monkeypatch):
    """The command line that the tools' own module builds. Nothing is run."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.syspath_prepend(REPOSITORY / "crates/format/templates")
    monkeypatch.setitem(sys.modules, "toolcrib", types.SimpleNamespace(ToolError=ToolError))
    module = importlib.import_module("commands")
    definition = {"parameters": ["x"], "undeclared": [], "at_call": [], "not_text": []}
    definition["options"] = {"flexibleArg": None, "blockedProperties": []}
    for variable in ("PROJECT", "TMPDIR"):
        monkeypatch.setenv(variable, "/absent")
    yield lambda line, x: module.command_line(
        command(line), module.Values(definition, {"x": x}, {}), {}
    )
    del sys.modules["commands"], sys.modules["placeholders"]


@pytest.mark.parametrize("value", ["", "false", "False", False, 0, "no", "n", None, "undefined"])
def test_what_when_takes_for_false(line_for, value):
    line = ["ls", {"name": "-l", "when": "{{x}}"}]
    assert (line_for(line, value), line_for(line, True)) == (["ls"], ["ls", "-l"])


@pytest.mark.parametrize(
    "line",
    [
        ["python3", "-c", "print('{{x}}')"],
        ["timeout", "5", "perl", "-ne", "print if /{{x}}/"],
        ["node", "--eval=console.log('{{x}}')"],
        ["awk", "-F", ",", "/{{x}}/"],
        ["env", "sed", "-n", "/{{x}}/p"],
        ["sh", "-c", "eval echo {{x}}"],
        ["sh", "-c", "echo echo {{x}} | sh"],
        ["sh", "-c", "cat <<END\nIt is {{x}}\nEND"],
        ["bash", "-c", "echo $(( 1 + {{x}} ))"],
    ],
    ids=" ".join,
)
def test_where_it_would_be_read_as_code_an_argument_must_be_one_plain_word(line_for, line):
    assert line_for(line, "v1.2") == [word.replace("{{x}}", "v1.2") for word in line]
    with pytest.raises(ToolError, match="INVALID_INPUT: x lands in code"):
        line_for(line, AWKWARD)


@pytest.mark.parametrize("script", ["{{x}}", 'cd web && "{{x}}" -v', "echo $({{x}})", "A=1 {{x}}"])
def test_an_argument_does_not_choose_a_shells_program(line_for, script):
    with pytest.raises(ToolError, match="choose the program"):
        line_for(["sh", "-c", script], "ls")


@pytest.mark.parametrize(
    "line",
    [
        ["python3", "tool.py", "-p", "{{x}}"],
        ["python3", "-m", "pytest", "-c", "{{x}}"],
        ["awk", "-v", "name={{x}}", "$1 == name", "{{x}}"],
        ["grep", "-e", "{{x}}"],
    ],
    ids=" ".join,
)
def test_where_it_is_data_an_argument_may_hold_anything(line_for, line):
    assert line_for(line, AWKWARD) == [word.replace("{{x}}", AWKWARD) for word in line]


def test_numbers_keep_their_spelling_and_a_script_its_own_variables(crib):
    (crib.project / "context.yaml").write_text("""
tools:
  - id: spell
    description: Print what the file says.
    schema: {type: object, properties: {files: {type: array, maxItems: 5}}}
    env: {PYTHON: 3.10}
    commands:
      - {cmd: echo, args: [0755, 1e3, 0.50, {name: --only, when: "{{files}}"}]}
      - {cmd: sh, args: [-c, 'n=7; echo "${n}" $PYTHON; cd /usr; echo "${PWD}"']}
      - {cmd: sh, args: [-c, 'printf "[%s]" {{files}}']}
""")
    crib.env |= {"n": "0", "PWD": str(crib.project)}
    crib.run("import", "context.yaml", "--approve")
    assert crib.answer("spell", {"files": []})["output"] == "0755 1e3 0.50\n7 3.10\n/usr\n[]"
    assert crib.answer("spell", {"files": ["a b", "c"]})["output"].endswith("[a b][c]")
