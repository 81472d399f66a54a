"""Python whose `subprocess` and `toolcrib.sh` go to the sandboxed shell."""

import pytest
from runtimes.specs import spec


def hybrid(body, runtime="hybrid", **fields):
    code = f"import os, pathlib, subprocess, toolcrib\n\ndef subject(text):\n    {body}\n"
    return spec(runtime, code, **fields)


@pytest.mark.parametrize(
    "expression",
    [
        "toolcrib.sh('tr a-z A-Z', stdin=text).stdout",
        """toolcrib.sh('printf %s "${1^^}"', text).stdout""",
        """toolcrib.sh('printf %s "${WORDS^^}"', env={'WORDS': text}).stdout""",
        "subprocess.run(['tr', 'a-z', 'A-Z'], input=text, capture_output=True, text=True).stdout",
        "subprocess.check_output(['printf', '%s', text.upper()]).decode()",
        "subprocess.check_output('cat | tr a-z A-Z', shell=True, input=text, text=True)",
    ],
)
def test_data_passes_through_the_shell_as_data(crib, expression):
    crib.install(hybrid(f"return {expression}"))
    assert crib.answer("subject", {"text": "a; $(echo b) *"}) == "A; $(ECHO B) *"


def test_a_failed_command_gives_its_status_and_its_complaint(crib):
    body = (
        "done = toolcrib.sh('echo no >&2; exit 4', check=bool(text)); return done.code, done.stderr"
    )
    crib.install(hybrid(body))
    assert crib.answer("subject") == [4, "no\n"]
    assert crib.error("subject", {"text": "check"})["code"] == "EXECUTION_FAILED"


def test_python_and_the_shell_share_their_files(crib):
    body = (
        "file = pathlib.Path(os.environ['TMPDIR'], 'list'); file.write_text(text); "
        "subprocess.run(['sort', '-o', file, file], check=True); return file.read_text()"
    )
    crib.install(hybrid(body))
    assert crib.answer("subject", {"text": "b\na\n"}) == "a\nb\n"


def test_the_shell_has_the_tools_grants_and_no_more(crib):
    for folder in ("in", "private"):
        (crib.project / folder).mkdir()
        (crib.project / folder / "note").write_text(folder)
    body = "return subprocess.check_output(['cat', text], text=True)"
    crib.install(hybrid(body, permissions={"read": ["$PROJECT/in"]}))
    assert crib.answer("subject", {"text": "in/note"}) == "in"
    assert (
        'read: ["$PROJECT/private"]'
        in crib.error("subject", {"text": "private/note"})["suggestion"]
    )


def test_the_time_limit_covers_the_shell(crib):
    body = "return text == 'spin' and toolcrib.sh('while true; do :; done').code"
    crib.install(hybrid(body, limits={"timeout_s": 1}))
    assert crib.error("subject", {"text": "spin"})["code"] == "TIMEOUT"


def test_a_program_of_the_host_is_not_found(crib):
    crib.install(hybrid("return subprocess.run(['python3', '--version'], check=True).returncode"))
    assert "python3" in crib.error("subject")["message"]


def test_plain_python_is_pointed_to_hybrid(crib):
    crib.install(hybrid("return subprocess.check_output(['echo', text], text=True)", "python"))
    assert "hybrid" in str(crib.error("subject"))


@pytest.mark.parametrize(("runtime", "found"), [("hybrid", ["jq", None]), ("python", [None, None])])
def test_looking_for_a_program_is_no_refused_access(crib, runtime, found):
    body = "import shutil; return [shutil.which('jq'), shutil.which('git')]"
    proposal = crib.install(hybrid(body, runtime, examples=[{"args": {}, "result": found}]))
    assert proposal["observed"]["accesses"] == []
