"""Adds a team repository as this release writes it.

In `tests`: python -m reliability.write_team NAME
"""

import shutil
import sys
import tempfile
from pathlib import Path

from exchange.sources import git
from reliability.numbered import numbered
from teams.member import Member


def use(member):
    for number in (1, 2):
        member.install(numbered(number))
        member.sync()
    member.write("Lunch is at noon.", "memos")
    member.write("This was withdrawn.", "retired")
    member.sync()
    member.run("disable", "retired")
    member.propose(numbered(5, "waiting"))
    member.sync()


def save(member, folder):
    git(member.root, "clone", "--quiet", "--branch=main", member.remote, "clone")
    tree = folder / "repository"
    shutil.copytree(member.root / "clone", tree, ignore=shutil.ignore_patterns(".git"))
    (folder / "public-key").write_text(f"{member.key}\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        git(scratch, "init", "--quiet", "--bare", "team.git")
        member = Member(Path(scratch, "laptop"), Path(scratch, "team.git"))
        member.env["USER"] = "reviewer"
        use(member)
        save(member, Path(__file__).with_name("repositories") / sys.argv[1])
