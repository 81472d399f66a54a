"""Each snippet gives the answer that Node gives, or says what the sandbox does not support.

A line of javascript_snippets/*.txt is an expression, or a function's body in braces.
One that starts with `!` works in Node and must be refused. Every other must agree.
"""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from harness.crib import PATIENCE, Crib
from runtimes.javascript_snippets import generated
from runtimes.specs import spec

SNIPPETS = Path(__file__).parent / "javascript_snippets"
NODE = os.environ.get("TOOLCRIB_TEST_NODE") or "node"
MAIN = f"""
import {{ readFileSync }} from 'node:fs';
const source = readFileSync({json.dumps(str(SNIPPETS / "evaluate.js"))}, 'base64');
const {{ evaluate }} = await import(`data:text/javascript;base64,${{source}}`);
console.log(JSON.stringify(await evaluate(JSON.parse(readFileSync(0, 'utf8')))));
"""
REFUSAL = re.compile(r"The sandbox does not support|^[A-Z]\w+ is not defined")
# Lord Howe Island is in the south, and moves its clocks by half an hour.
ZONES = ["UTC", "Europe/Oslo", "America/New_York", "Australia/Lord_Howe"]


def written(name):
    lines = (SNIPPETS / f"{name}.txt").read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def in_node(snippets, zone, folder):
    done = subprocess.run(
        [NODE, "--input-type=module", "--eval", MAIN],
        input=json.dumps({"snippets": snippets}),
        env=os.environ | {"TZ": zone, "LC_ALL": "en_US.UTF-8", "TMPDIR": str(folder)},
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def agrees(line, ours, theirs):
    if line.startswith("!"):
        return "answer" in theirs and REFUSAL.search(ours.get("message", ""))
    # The two engines word their errors differently.
    return all(ours.get(key) == theirs.get(key) for key in ("answer", "error"))


@pytest.fixture(scope="module")
def evaluator(tmp_path_factory):
    crib = Crib(tmp_path_factory.mktemp("javascript"))
    code = (SNIPPETS / "evaluate.js").read_text("utf-8")
    parameters = {"snippets": {"type": "array", "required": True, "description": "What to run."}}
    limits = {"timeout_s": PATIENCE}
    crib.install(spec("javascript", code, "evaluate", parameters=parameters, limits=limits))
    return crib


@pytest.fixture
def compare(evaluator, tmp_path):
    def compare(lines, zone="UTC"):
        snippets = [line.removeprefix("! ") for line in lines]
        called = evaluator.with_env(TZ=zone).call("evaluate", {"snippets": snippets})
        # A snippet that catches a failed write leaves a warning.
        assert called["status"] in ("success", "partial"), called
        ours = called["result"]
        theirs = in_node(snippets, zone, tmp_path)
        differences = [
            f"{line}\n  sandbox: {one}\n  node:    {other}"
            for line, one, other in zip(lines, ours, theirs, strict=True)
            if not agrees(line, one, other)
        ]
        assert not differences, "\n".join(differences)

    return compare


@pytest.mark.parametrize("name", ["language", "web", "node", "intl", "everyday"])
def test_written_snippets(compare, name):
    compare(written(name))


@pytest.mark.parametrize("zone", ZONES)
def test_local_time(compare, zone):
    compare(written("dates") + generated.local_times() + generated.date_texts(), zone)


def test_generated_formats(compare):
    compare(generated.date_formats() + generated.number_formats() + generated.sorts())


def test_ties_end_up_where_they_do_in_node(compare):
    compare(generated.inconsistent_sorts())
