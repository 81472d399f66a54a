"""The `variables` of a context.yaml, and the predefined ones."""

import json
import platform
import re
import socket

from exchange.sources import commit, install_context, reasons, states, strings, write_context
from harness.specs import read_files

DATES = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d"


def printing(*words, **fields):
    return {"id": "say", "commands": [{"cmd": "printf", "args": ["%s\\n", *words]}], **fields}


def posting(url, body, **request):
    request = {"url": url, "method": "POST", "body": body, **request}
    return {"id": "send", "type": "http", "requests": [request]}


def test_which_source_fills_a_name(crib):
    crib.env |= {"STAGE": "shell", "REGION": "north", "ZONE": "shell", "OS": "shell"}
    variables = {
        "given": "file",
        "own": "file",
        "STAGE": "file",
        "DATE": "file",
        "REGION": "${REGION:-south}",
        "SIZE": "${SIZE:-small}",
        "path": "builds/{{STAGE}}/${inner}",
        "inner": "${ZONE}",
        "greeting": "hello {{given}}",
        "flag": True,
        "ping": "${pong}",
        "pong": "${ping}",
        "several": ["a", "b"],
    }
    filled = {
        "{{given}}": "argument",
        "{{own}}": "tool",
        "${STAGE}": "file",
        "${DATE}": "file",
        "${OS}": "shell",
        "{{REGION}}": "north",
        "{{SIZE}}": "small",
        "{{path:-none}}": "builds/file/shell",
        "{{greeting}}": "hello argument",
        "{{flag}}": "true",
        "${ping}": "${ping}",
        "${several}": "${several}",
    }
    tool = printing(*filled, schema=strings("given"), env={"own": "tool"})
    warnings = install_context(crib, [tool], variables=variables)["say"]
    assert "ping" in warnings and "several" in warnings
    output = crib.answer("say", {"given": "argument"})["output"]
    assert dict(zip(filled, output.splitlines(), strict=True)) == filled


def test_a_number_keeps_its_spelling_and_the_reviewer_sees_the_values(crib):
    (crib.project / "context.yaml").write_text(
        "variables: {version: 3.10, mode: 0755, program: echo}\n"
        "tools:\n"
        "  - id: say\n"
        "    description: Prints the version and the mode.\n"
        "    commands: [{cmd: '${program}', args: ['${version}', '${mode}']}]\n"
    )
    (item,) = crib.run("import", "context.yaml")["imported"]
    assert crib.run("approve", item["proposal"])["rationale"] == "It runs `echo 3.10 0755`."


def test_the_predefined_variables(crib):
    for name in ("HOSTNAME", "OS", "PWD"):
        crib.env.pop(name, None)
    crib.env["USER"] = "tester"
    facts = {
        "${USER}": "tester",
        "${HOME_DIR}": str(crib.user),
        "${OS}": platform.system(),
        "${HOSTNAME}": socket.gethostname(),
        "${PWD}": str(crib.project),
        "${ROOT_PATH}": str(crib.project),
        "${CONFIG_PATH}": str(crib.project / "context.yaml"),
    }
    tool = printing(*facts, "${DATETIME}", "{{DATE}} {{TIME}}", "${TIMESTAMP}")
    script = 'touch "${TEMP_DIR}/made-${DATE}" && echo "${DATETIME}"'
    tool["commands"].append({"cmd": "sh", "args": ["-c", script]})
    assert install_context(crib, [tool]) == {"say": ""}
    *lines, whole, parts, seconds, in_shell = crib.answer("say")["output"].splitlines()
    assert dict(zip(facts, lines, strict=True)) == facts
    assert re.fullmatch(DATES, whole) and whole == parts == in_shell
    assert re.fullmatch(r"\d{10}", seconds)
    # The clock is read at the call, so the same file stays the same version.
    assert "${TIMESTAMP}" in (crib.skills / "say/definition.json").read_text()


def test_variables_name_a_host_and_carry_a_secret(crib, server):
    crib.env["API_TOKEN"] = "made-up-value"
    server.route("/v2/notes", {})
    variables = {"base": server.url("/v2"), "bearer": "Bearer ${API_TOKEN}", "title": 'A "b"'}
    body = '{"title": "{{title}}", "at": "${DATETIME}"}'
    tool = posting("{{base}}/notes", body, headers={"Authorization": "{{bearer}}"})
    install_context(crib, [tool], variables=variables)
    crib.answer("send")
    (request,) = server.requests
    sent = json.loads(request.body)
    assert sent["title"] == 'A "b"' and re.fullmatch(DATES, sent["at"])
    assert request.headers["Authorization"] == "Bearer made-up-value"
    assert crib.run("show", "send")["permissions"]["secrets"] == {"API_TOKEN": [server.host]}
    assert "made-up-value" not in str(read_files(crib.skills))


def test_a_fetched_file_has_its_variables_and_no_fact_of_this_machine(crib, server):
    crib.env["STAGE"] = "test"
    unknown = "${USER} ${HOME_DIR} ${HOSTNAME} ${CONFIG_PATH}"
    variables = {"own": "file", "stage": "${STAGE}", "api_token": "in-the-file"}
    tool = posting(server.route("/"), f"{{{{own}}}} ${{stage}} ${{api_token}} {unknown}")
    text = write_context(crib, [tool], variables=variables).read_text()
    crib.run("import", commit(crib.root / "origin", {"context.yaml": text}), "--approve")
    crib.answer("send")
    assert server.requests[0].body.decode() == f"file ${{STAGE}} in-the-file {unknown}"


def test_the_root_of_a_fetched_file_is_the_project(crib):
    tool = printing("${ROOT_PATH}/src")
    tool["commands"].append({"cmd": "pwd", "workingDir": "${ROOT_PATH}"})
    text = write_context(crib, [tool]).read_text()
    crib.run("import", commit(crib.root / "origin", {"context.yaml": text}), "--approve")
    assert crib.answer("say")["output"] == f"{crib.project}/src\n{crib.project}\n"


def test_variables_that_grow_without_end_stop_only_their_tool(crib, server):
    doubling = {f"v{n}": f"${{v{n + 1}}}${{v{n + 1}}}" for n in range(60)}
    for last in ("x", ""):
        tools = [printing("${v0}"), posting(server.url("/"), "plain")]
        report = crib.run("import", write_context(crib, tools, variables=doubling | {"v60": last}))
        assert states(report)["send"] == "pending"
        assert not last or "say" in reasons(report)["context.yaml"]
