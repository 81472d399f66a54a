"""An agent's shell is named as such, and may not decide once the library serves agents."""

import json
import re
import shlex

import pytest
from harness.crib import AGENT_MARKS
from harness.database import execute
from harness.served import Served
from harness.specs import SAME, read_files, shout, tool
from protocol.clients import announcement

# Every command is in one of these lists or in both, with arguments that get past the usage.
REFUSED = """
    accept 2; agent --continue 1; approve 2; audit; backup saved.zip; config set policy auto-safe
    connect cursor; conversations; demo --keep; disable shout; disconnect cursor; enable shout
    erase shout; erase --proposal 2; gaps; gaps --dismiss 1; grant shout --read ~
    import spec.json --approve; knowledge delete notes --all; knowledge list notes
    keep 1; knowledge search notes word; mirror add copies; mirror remove copies
    pack add absent.git; pack install starter; pack remove absent; pack update
    profile remove narrow; profile set narrow --deny wait; recording shout off
    reject 2 -m No; remove shout; reopen 2; request-changes 2 -m No; restore saved.zip
    revoke shout --read ~; rollback shout 1.0.0; runs; runs 1; secret remove KEY; secret set KEY
    serve --http 0; serve --http 0 --no-token; stats --creation-log; sync absent.git
    tasks; team trust ann key; team untrust ann; token add mine; token remove mine
    ui --port 0; unconfined shout on; undo 1; upstream add other -- absent; waive 2 rule -m No
    allow 1; approve 2 --ask; ask shout on; ask shout off; deny 1 -m No; held; revert 1
    grant shout --create ~/out; try 2 --real; try 2 --real --no-ask
    secret login KEY; team sign absent.git; upstream login other
"""
HARMLESS = """
    agent task; audit --verify; bench shout --runs 1; call shout; check absent.json
    completions bash; config get; connect cursor --dry-run; create ''; definitions
    dev absent; diff shout 1.0.0 1.0.0; disconnect cursor --dry-run; dispatch; docs pages
    export shout copy; gap request; generate 99; history shout; import absent.json; index
    knowledge add notes --text word; knowledge list; knowledge reindex; list; man pages
    mirror list; new fresh; pack list; profile list; proposals; propose absent.json
    rate shout 5; review 2; script shout; search capitals; secret list; serve; show shout
    similar shout; stats; team key; team show; test absent; token list; try 2
    upstream list; upstream refresh; call shout --dry-run
"""
# Harmless too, and slow enough to have a test of their own.
TESTED_APART = {"demo", "doctor"}


def lines(text):
    return [shlex.split(line) for line in re.split(r"[;\n]", text) if line.strip()]


def commands(crib, *above):
    """Each command that the help lists, down to those with none under them."""
    listed = crib.raw(*above, "--help").stdout.partition("\nOptions:")[0]
    names = set(re.findall(r"^  ([a-z][a-z-]*)  ", listed, re.MULTILINE)) - {"help"}
    if not names:
        return {" ".join(above)}
    return {command for name in names for command in commands(crib, *above, name)}


def error_code(crib, *words):
    # A command that is let through by mistake may never end, so only its first answer is read.
    process = crib.start("--json", *words)
    process.stdin.close()
    text = ""
    for line in process.stdout:
        text += line
        if not line.startswith(" ") and line.rstrip().endswith("}"):
            break
    found = re.search(r'"error":\s*{\s*"code":\s*"(\w+)"', text)
    return found and found[1]


@pytest.fixture(scope="module")
def connected(shared_crib):
    shared_crib.install(shout())
    shared_crib.propose(shout(SAME), code=0)
    (shared_crib.project / "spec.json").write_text(json.dumps(shout(name="shout")))
    shared_crib.run("profile", "set", "narrow", "--allow", "shout")
    shared_crib.run("connect", "cursor")
    return shared_crib


def test_every_command_is_classified(connected):
    listed = commands(connected)
    assert {"approve", "token add"} < listed
    spelled = {" ".join(words[:length]) for words in lines(REFUSED + HARMLESS) for length in (1, 2)}
    assert listed - spelled - TESTED_APART == set()


def test_what_decides_or_shows_other_callers_data_is_refused_and_changes_nothing(connected):
    def everything():
        files = read_files(connected.root)
        kept = {name: data for name, data in files.items() if not re.search(r"\.db|/locks/", name)}
        return kept, connected.run("audit"), connected.run("proposals", "--state", "all")

    before, shell = everything(), connected.with_env(CLAUDECODE="1")
    assert [words for words in lines(REFUSED) if error_code(shell, *words) != "REFUSED"] == []
    assert everything() == before


def test_the_harmless_commands_are_let_through(connected):
    shell = connected.as_agent()
    for words in lines(HARMLESS):
        done = shell.raw("--json", *words)
        assert done.returncode in (0, 1), (words, done.stderr)
        assert done.returncode == 0 or "REFUSED" not in done.stdout, words


def test_the_demo_and_the_doctor_work_there(connected):
    shell = connected.as_agent()
    assert shell.raw("demo").returncode == 0
    assert shell.run("doctor", code=None)["checks"]


@pytest.mark.parametrize("mark", AGENT_MARKS)
def test_each_clients_mark_is_known(connected, mark):
    shell = connected.with_env(**{mark: "some-agent"})
    error = shell.refusal("approve", 2)
    assert error["code"] == "REFUSED"
    assert "window" in str(error) and "terminal" in str(error)
    shell.answer("shout", {"text": "a"})
    assert connected.run("audit")[-1]["actor"] == f"agent:{AGENT_MARKS[mark] or 'some-agent'}"
    assert connected.with_env(**{mark: ""}).run("runs")


def test_a_fresh_library_works_from_any_shell_and_the_audit_says_whose(crib):
    crib.with_env(CODEX_THREAD_ID="7").install(shout())
    assert [entry["actor"] for entry in crib.run("audit")] == ["agent:codex"] * 2
    assert crib.run("history", "shout")[0]["approved_by"] == "agent:codex"


@pytest.mark.parametrize("way", ["connect", "serve", "serve --http"])
def test_the_first_contact_with_an_agent_restricts_for_good(crib, way):
    shell = crib.as_agent()
    crib.run("connect", "cursor", "--dry-run")
    assert shell.run("runs") == []
    if way == "connect":
        crib.run("connect", "cursor")
        crib.run("disconnect", "cursor")
    elif way == "serve":
        Served(crib)
    else:
        announcement(crib)
    crib.close()
    assert shell.refusal("runs")["code"] == "REFUSED"


def test_a_restore_does_not_make_the_library_fresh_again(crib):
    crib.run("backup", "fresh.zip")
    crib.run("connect", "cursor")
    crib.run("restore", "fresh.zip")
    assert crib.as_agent().refusal("runs")["code"] == "REFUSED"


def test_an_older_home_is_judged_by_its_audit(crib, request):
    home = request.path.parents[1] / "reliability/homes"
    execute(crib, min(home.glob("*/library.sql")).read_text("utf-8"))
    execute(crib, "UPDATE audit SET actor = 'agent:cursor' WHERE seq = 1")
    assert crib.as_agent().refusal("runs")["code"] == "REFUSED"


def test_only_a_person_lifts_the_restriction(crib):
    shell, lift = crib.as_agent(), ["config", "set", "trust_agent_shells", "true"]
    assert shell.refusal(*lift)["code"] == "REFUSED"
    crib.run("connect", "cursor")
    proposal = shell.propose(shout(), code=0)
    crib.run(*lift)
    assert shell.run("approve", proposal["id"])["state"] == "approved"
    assert crib.run("audit")[-1]["actor"] == "agent:helper"
    assert shell.refusal(*lift)["code"] == "REFUSED"
    with (crib.home / "config.toml").open("a") as config:
        config.write("not a setting\n")
    assert shell.raw("disable", "shout").returncode == 1


def test_it_may_serve_over_http_behind_a_persons_token(crib):
    crib.run("connect", "cursor")
    crib.run("token", "add", "ci")
    started = announcement(crib.as_agent())
    assert started["url"] and not started.get("token")


def test_a_spec_cannot_pass_its_author_off_as_another(crib):
    crib.as_agent().propose(tool("def one():\n    return 1", agent="someone-else"), code=0)
    assert [entry["actor"] for entry in crib.run("audit")] == ["agent:helper"]
