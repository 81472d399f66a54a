"""The official suite's authorization scenarios, with Toolcrib's commands as the client."""

import json
import os
import re
import subprocess
import sys

import pytest
from harness.crib import PATIENCE, REPOSITORY
from protocol import suite_client
from protocol.node import PACKAGES, program

MANUAL = (REPOSITORY / "docs/sign-in.md").read_text().partition("## Conformance")[2]

# No suite has just these scenarios, so the shell passes over the others.
ONLY_AUTHORIZATION = 'case "$MCP_CONFORMANCE_SCENARIO" in auth/*) ;; *) exit;; esac'

# Where the client must stop, and a word of the reason that it gives. Elsewhere its call succeeds.
REFUSALS = {
    "scope-retry-limit": "scope",
    "resource-mismatch": "resource",
    "metadata-issuer-mismatch": "issuer",
    "iss-supported-missing": "issuer",
    "iss-wrong-issuer": "issuer",
    "iss-unexpected": "issuer",
    "iss-normalized": "issuer",
}


def run_suite(output, *options):
    """The folder of results for each authorization scenario."""
    words = [*program("conformance", least_node=22), "client", "--output-dir", output, *options]
    words += ["--command", f"{ONLY_AUTHORIZATION}; {sys.executable} -m {suite_client.__name__}"]
    words += ["--timeout", str(PATIENCE * 1000)]
    env = os.environ | {"PYTHONPATH": str(REPOSITORY / "tests")}
    done = subprocess.run(words, capture_output=True, cwd=output, env=env, timeout=2 * PATIENCE)
    folders = {
        re.match(r"(.*)-\d{4}-\d\d-\d\dT", folder.name)[1]: folder
        for folder in output.glob("auth/*")
    }
    assert folders, done.stderr[-2000:]
    return folders


def faults(scenario, folder):
    checks = json.loads((folder / "checks.json").read_text())
    found = [
        f"{check['id']}: {check.get('errorMessage') or check['description']}"
        for check in checks
        if check["status"] in ("FAILURE", "WARNING")
    ]
    printed = (folder / "stdout.txt").read_text()
    if not printed:
        return [*found, (folder / "stderr.txt").read_text()[-2000:]]
    outcome = json.loads(printed)
    if scenario in REFUSALS:
        as_wanted = REFUSALS[scenario] in str(outcome.get("error")).lower()
    else:
        as_wanted = outcome.get("result") == "test"
    return found if as_wanted else [*found, printed]


def failures(folders):
    return {name: found for name, folder in folders.items() if (found := faults(name, folder))}


def required(revision):
    listing = (PACKAGES / f"conformance/requirements/{revision}.yaml").read_text()
    return set(re.findall(r"^  - auth/(\S+)", listing, re.MULTILINE))


@pytest.fixture(scope="module")
def at_first_revision(tmp_path_factory):
    """Every scenario, each at the revision that the suite takes for it."""
    return run_suite(tmp_path_factory.mktemp("results"), "--suite", "all")


def test_every_scenario_passes_but_those_that_the_manual_lists(at_first_revision):
    found = failures(at_first_revision)
    listed = set(re.findall(r"`auth/([\w-]+)`", MANUAL))
    assert {name: why for name, why in found.items() if name not in listed} == {}
    assert set(found) == listed
    total = len(at_first_revision)
    assert f"{total - len(found)} of its {total}" in MANUAL
    for revision in ("2025-11-25", "2026-07-28"):
        assert required(revision) <= set(at_first_revision) - listed
        assert f"{len(required(revision))} that revision {revision} requires" in MANUAL


def test_the_older_scenarios_pass_at_the_newest_revision_too(tmp_path):
    folders = run_suite(tmp_path, "--suite", "auth", "--spec-version", "2026-07-28")
    assert set(folders) == required("2025-11-25")
    assert failures(folders) == {}
