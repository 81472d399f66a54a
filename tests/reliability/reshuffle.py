"""A tool that changes many files in every way, and the folder before and after it."""

import shutil
import subprocess
import sys

from harness.specs import tool, write_files
from harness.trees import tree

COUNT = 60
CODE = f"""
import os, shutil
from pathlib import Path

def reshuffle():
    os.mkdir("made")
    for n in range({COUNT}):
        Path(f"rewritten/{{n}}").write_text("new" * n)
        Path(f"made/{{n}}").write_text("new")
        os.rename(f"moved/{{n}}", f"moved/{{n}}.old")
        with open(f"appended/{{n}}", "a") as file:
            file.write("more")
    Path("linked").write_text("new")
    shutil.rmtree("deleted")
    os.rename("renamed", "archive")
"""
FOLDERS = ("rewritten", "moved", "appended", "deleted", "renamed")


def fill(folder, number):
    shutil.rmtree(folder, ignore_errors=True)
    files = {f"{name}/{n}": f"{name} {n} {number}" for name in FOLDERS for n in range(COUNT)}
    write_files(folder, files | {"linked": "old"})
    (folder / "twin").hardlink_to(folder / "linked")
    (folder / "rewritten/0").chmod(0o700)
    return folder


def prepare(crib, number):
    """Fills the project. Gives its tree, and the tree that Python itself makes of that."""
    if number == 1:
        crib.install(tool(CODE, permissions={"write": ["$PROJECT"]}, limits={"timeout_s": 200}))
    copy = fill(crib.root / "copy", number)
    subprocess.run([sys.executable, "-I", "-S", "-c", f"{CODE}reshuffle()"], cwd=copy, check=True)
    return tree(fill(crib.project, number)), tree(copy)


def change_watcher(crib):
    """A quick test of whether the project has begun to change."""
    paths = [crib.project / name for name in (".", *FOLDERS, "appended/0", "linked")]

    def times():
        try:
            return [path.stat().st_ctime_ns for path in paths]
        except FileNotFoundError:
            return [path.exists() for path in paths]

    start = times()
    return lambda: times() != start
