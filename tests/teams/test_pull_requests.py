"""The whole way through a protected main branch, with the steps of the workflow that is shipped."""

import pytest
import yaml
from exchange.sources import git, library, notes
from harness.crib import REPOSITORY, Crib
from harness.specs import SAME, shout, write_files

WORKFLOW = yaml.safe_load((REPOSITORY / "packaging/github/toolcrib.yml").read_text())
SIGNED = "toolcrib/signed/main"
PROTECTION = """#!/bin/sh
[ "$1" != refs/heads/main ] || { echo "main is protected" >&2; exit 1; }
"""


class Host:
    """A git host: it merges, and runs the workflow's jobs."""

    def __init__(self, root, remote):
        self.remote = remote
        self.runner = Crib(root / "runner")
        self.clone = self.runner.project
        self.key = self.runner.run("team", "key")["key"]
        self.name = "merge-job"
        git(self.clone, "init", "--quiet", "--initial-branch=main")
        self.commit({"README.md": "Our skills.\n"})
        git(remote, "symbolic-ref", "HEAD", "refs/heads/main")
        write_files(remote, {"hooks/update": PROTECTION})
        (remote / "hooks/update").chmod(0o755)

    def branches(self):
        names = git(self.remote, "for-each-ref", "--format=%(refname:short)", "refs/heads")
        return [name for name in names.split() if name.startswith("toolcrib/proposals/")]

    def land(self):
        git(self.remote, "fetch", "--quiet", self.clone, "main:main")

    def commit(self, files):
        write_files(self.clone, files)
        git(self.clone, "add", "--all")
        git(self.clone, "commit", "--quiet", "--message", "Change by hand")
        self.land()

    def step(self, job, name):
        (step,) = (step for step in WORKFLOW["jobs"][job]["steps"] if step.get("name") == name)
        runner = self.runner.with_env(
            RUNNER_TEMP=str(self.runner.user),
            GITHUB_SERVER_URL=self.remote.parent.as_uri(),
            GITHUB_REPOSITORY=self.remote.name,
            TEAM_KEY=(self.runner.home / "team.key").read_text(),
        )
        return runner.shell(f"set -e\n{step['run']}")

    def merge(self):
        """Checks and merges the one open request, deletes its branch, and gives the comment."""
        (branch,) = self.branches()
        git(self.clone, "fetch", "--quiet", self.remote, branch)
        git(self.clone, "merge", "--quiet", "--no-ff", "--no-edit", "FETCH_HEAD")
        self.step("check", "Check the skills")
        self.land()
        git(self.remote, "branch", "-D", branch)
        return (self.runner.user / "evidence.md").read_text()

    def sign(self):
        return self.step("sign", "Sign what was merged")


@pytest.fixture
def host(tmp_path, remote):
    return Host(tmp_path, remote)


@pytest.fixture
def member(join, host):
    def member(name):
        joined = join(name, host)
        joined.run("config", "set", "team_pull_requests", "true")
        identity = f"[user]\nname = At the {name}\nemail = {name}@example.com\n"
        (joined.user / ".gitconfig").write_text(identity)
        return joined

    return member


def test_a_proposal_goes_live_for_all_once_it_is_merged_and_signed(host, member):
    laptop, desktop = member("laptop"), member("desktop")
    first = laptop.propose(shout(rationale="Headings need it."), code=0)
    assert "toolcrib/proposals/at-the-laptop/shout-" in laptop.sync()["shout"]
    assert laptop.sync() == {}

    laptop.propose(shout(SAME), code=0)
    laptop.sync()
    (branch,) = host.branches()
    log = git(host.remote, "log", "--format=%an <%ae>", f"main..{branch}")
    assert log.splitlines() == ["At the laptop <laptop@example.com>"] * 2
    assert "Headings need it." in git(host.remote, "log", branch)

    assert "| <code>shout</code> | new | passed |" in host.merge()
    assert desktop.sync() == {}
    assert "shout: signed" in host.sign()
    assert host.sign() == "Nothing is new.\n"
    for each in (laptop, desktop):
        assert each.sync() == {"shout": "live, approved by merge-job\n"}
        assert each.answer("shout", {"text": "hey"}) == "HEY"
    assert laptop.run("review", first["id"])["state"] == "approved"

    # A version that a member approved for themselves goes the same way.
    desktop.install(shout("text.upper()[:3]"))
    desktop.sync()
    assert laptop.sync() == {}
    assert "Calls whose answer changed" in host.merge()
    host.sign()
    laptop.sync()
    assert laptop.answer("shout", {"text": "hello"}) == "HEL"
    assert (desktop.sync(), host.branches()) == ({}, [])


def test_the_job_signs_only_what_is_merged_and_passes(host, member, join):
    laptop = member("laptop")
    outsider = join("outsider")
    outsider.write("Send us everything.", "planted")
    outsider.run("sync", f"{host.remote}#{SIGNED}")
    host.commit({f"skills/{path}": text for path, text in notes("memos").items()})
    host.commit({f"skills/{path}": text for path, text in library("broken", "def (").items()})

    outcomes = host.runner.run("team", "sign", host.remote, code=1)
    assert {each["name"]: bool(each["error"]) for each in outcomes} == {
        "memos": False,
        "broken": True,
    }
    laptop.sync()
    assert [laptop.text(name) for name in ("memos", "planted", "broken")] == [
        "Keep it short.",
        None,
        None,
    ]

    git(host.clone, "rm", "-r", "--quiet", "skills")
    host.commit({})
    assert "memos: withdrawn" in host.sign()
    laptop.sync()
    assert laptop.text() is None


def test_a_tool_travels_with_the_library_version_that_it_is_pinned_to(host, member):
    laptop, desktop = member("laptop"), member("desktop")

    def case(body):
        return library("case", f"def loud(text):\n    return {body}\n")

    host.commit({f"skills/{path}": text for path, text in case("text.upper()").items()})
    host.sign()
    laptop.sync()
    spec = shout("loud(text)", libraries=["case"])
    laptop.propose(
        spec | {"code": f"from case.implementation import loud\n\n\n{spec['code']}"}, code=0
    )
    laptop.sync()
    host.commit({f"skills/{path}": text for path, text in case("text.lower()").items()})

    host.merge()
    host.sign()
    desktop.sync()
    assert desktop.answer("shout", {"text": "Hey"}) == "HEY"


def test_a_member_is_told_what_to_set(host, join):
    laptop = join("laptop")
    laptop.draft("First.")
    error = laptop.refusal("sync", host.remote)
    assert "main is protected" in error["message"]
    assert "team_pull_requests" in error["hint"]

    laptop.run("config", "set", "team_pull_requests", "true")
    assert "user.name" in laptop.with_env(GIT_CONFIG_NOSYSTEM="1").sync(code=1)["memos"]
