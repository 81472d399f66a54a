"""Random file operations give in a tool what they give in Python itself, and can be reverted.

TOOLCRIB_SEED changes the draw, and TOOLCRIB_SEQUENCES says how many are tried.
"""

import os
import random
import shutil
import subprocess
import sys

import pytest
from harness.database import rows
from harness.served import Served
from harness.specs import write_files
from harness.trees import tree
from harness.waiting import until

SEED = int(os.environ.get("TOOLCRIB_SEED", "1"))
SEQUENCES = int(os.environ.get("TOOLCRIB_SEQUENCES", "30"))
FILES = {"a": "first", "b": "second", "d/a": "third", "d/e/b": "fourth", "e/a": "fifth"}
# Few names, so that operations meet. Any of them can become a file or a folder.
PATHS = [*FILES, "c", "d", "e", "d/b", "d/e", "d/e/a", "e/b", "e/e", "c/a", "c/e", "link", "door/a"]

PRELUDE = """
import os, shutil
from pathlib import Path

def edit(path, mode, *actions):
    with open(path, mode, buffering=0) as file:
        return [getattr(file, name)(*values) for name, *values in actions]

def rename_while_open(path, to, data):
    with open(path, "ab", buffering=0) as file:
        os.replace(path, to)
        file.write(data)

def attempt(operation):
    try:
        out.append(f"{operation()!r}\\n")
    except OSError:
        out.append("failed\\n")
"""
OPERATIONS = [
    "Path({path}).write_bytes({data})",
    "edit({path}, 'ab', ('write', {data}))",
    "edit({path}, 'xb', ('write', {data}))",
    "edit({path}, 'r+b', ('seek', {number}), ('write', {data}), ('seek', 0), ('read',))",
    "edit({path}, 'a+b', ('write', {data}), ('seek', 0), ('read',))",
    "edit({path}, 'r+b', ('truncate', {number}))",
    "os.replace({path}, {other})",
    "os.replace({path}, {other})",
    "rename_while_open({path}, {other}, {data})",
    "shutil.copyfile({path}, {other})",
    "os.remove({path})",
    "os.mkdir({path})",
    "os.makedirs({path}, exist_ok=True)",
    "os.rmdir({path})",
    "shutil.rmtree({path})",
    "Path({path}).read_bytes()",
    "sorted(os.listdir({path}))",
    "os.path.isdir({path}) or os.path.getsize({path})",
    "(os.path.exists({path}), os.path.islink({path}))",
]


def sequence(chance):
    def operation():
        return chance.choice(OPERATIONS).format(
            path=repr(chance.choice(PATHS)),
            other=repr(chance.choice(PATHS)),
            data=chance.randbytes(chance.choice([0, 2, 4])).hex().encode(),
            number=chance.randrange(9),
        )

    return [operation() for _ in range(chance.choice([5, 15, 40]))]


def fill(folder):
    for path in folder.iterdir():
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
    write_files(folder, FILES)
    (folder / "link").symlink_to("b")
    (folder / "door").symlink_to("e")


def in_python(folder, text):
    program = f"out = []\n{text}\nprint(end=''.join(out))"
    command = [sys.executable, "-I", "-S", "-c", program]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("runtime", ["python", "native"], indirect=True)
def test_a_tool_and_python_agree_and_revert_brings_back_the_start(crib, runtime):
    served, chance = Served(crib), random.Random(SEED)
    (copy := crib.root / "copy").mkdir()
    calls = "SELECT id FROM runs WHERE kind = 'call' AND state = 'succeeded' ORDER BY id"
    for number in range(SEQUENCES):
        operations = sequence(chance)
        text = PRELUDE + "\n".join(f"attempt(lambda: {operation})" for operation in operations)
        story = "\n".join([f"sequence {number} of seed {SEED}:", *operations])
        fill(copy)
        fill(crib.project)
        start = tree(crib.project)

        seen, wanted = served.answer(runtime, {"text": text}), in_python(copy, text)
        for operation, *both in zip(operations, seen.split("\n"), wanted.split("\n"), strict=False):
            assert both[0] == both[1], f"{operation} in {story}"
        assert tree(crib.project) == tree(copy), story

        [(run,)] = until(lambda number=number: rows(crib, calls)[number:])
        crib.run("revert", run, code=None if tree(copy) == start else 0)
        assert tree(crib.project) == start, story
