"""Each folder in `repositories` is a team's files as a release wrote them. Never edit one."""

import shutil
from pathlib import Path

import pytest
from exchange.sources import commit, git
from reliability.numbered import assert_whole, numbered
from teams.member import Member

RELEASED = sorted(Path(__file__).with_name("repositories").iterdir())


@pytest.fixture(params=RELEASED, ids=lambda folder: folder.name)
def join(request, tmp_path):
    """Makes a member, who trusts the release's key and has synced."""
    clone = shutil.copytree(request.param / "repository", tmp_path / "clone")
    commit(clone, {})
    git(tmp_path, "init", "--quiet", "--bare", "team.git")
    git(clone, "push", "--quiet", tmp_path / "team.git", "HEAD:refs/heads/main")

    def join(name, *trusted):
        member = Member(tmp_path / name, tmp_path / "team.git")
        member.run("team", "trust", "laptop", (request.param / "public-key").read_text().strip())
        member.trust(*trusted)
        member.sync()
        return member

    return join


def test_its_approvals_and_proposals_hold(join):
    member = join("desktop")
    assert assert_whole(member) == 2
    assert member.text("memos") == "Lunch is at noon."
    assert member.text("retired") is None
    assert [item["tool"] for item in member.run("proposals", "--state", "pending")] == ["waiting"]


def test_work_goes_on_in_it(join):
    member = join("desktop")
    member.install(numbered(3))
    member.run("approve", member.only()["id"])
    member.sync()
    newcomer = join("tablet", member)
    assert (newcomer.answer("which"), newcomer.answer("waiting")) == (3, 5)
    assert newcomer.text("memos") == "Lunch is at noon."
