"""Builds the guests from pinned packages, and prints their paths as one JSON object.

Each recipe is cached by the hash of its inputs. Uses only the standard library of Python 3.9.
"""

from __future__ import annotations

import contextlib
import hashlib
import io
import json
import os
import shutil
import subprocess
import sys
import time
from ast import literal_eval
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

GUESTS = Path(__file__).resolve().parent
PYTHON_PINS = ("componentize-py==0.25.1", "tzdata==2026.6")
# The lock file holds the pins.
JAVASCRIPT_PROJECT = ("javascript/.npmrc", "javascript/package*.json", "javascript/tsconfig.json")


class Recipe(NamedTuple):
    """How one artefact is made."""

    artefact: str
    pins: tuple[str, ...]
    # Glob patterns under this folder. The build sees a copy of these files and nothing else.
    inputs: tuple[str, ...]
    # Takes the folder that holds the copy, and the file to write.
    build: Callable[[Path, Path], None]


class BuildError(Exception):
    """A step failed; the message holds its output."""


def cache_folder() -> Path:
    if chosen := os.environ.get("TOOLCRIB_BUILD_CACHE"):
        return Path(chosen).resolve()
    if sys.platform == "win32":
        base = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData" / "Local")
    elif sys.platform == "darwin":
        base = Path.home() / "Library" / "Caches"
    else:
        base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return base / "toolcrib-build"


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps other builds out of `folder`. The system frees the lock if this process dies."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("wb") as file:
        if sys.platform == "win32":
            import msvcrt

            while True:
                try:
                    msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
                    break
                except PermissionError:
                    time.sleep(0.5)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield


def run(*command: str | Path, cwd: Path | None = None, env: dict[str, str] | None = None) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(
        words, cwd=cwd, env=env, capture_output=True, text=True, errors="replace", check=False
    )
    if done.returncode != 0:
        raise BuildError(f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def python_tools() -> Path:
    """Gives the programs folder of a virtual environment that holds the pinned packages."""
    home = cache_folder() / "guests" / f"venv-{digest((PYTHON_PINS, sys.version))}"
    programs = home / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    with locked(home):
        if not (home / "ready").exists():
            run(sys.executable, "-m", "venv", "--clear", home / "env")
            run(programs / "python", "-m", "pip", "install", "--only-binary=:all:", *PYTHON_PINS)
            (home / "ready").touch()
    return programs


def componentize(sources: Path, module: str, output: Path) -> None:
    """Imports `module` in the guest's CPython and writes the snapshot as a component."""
    programs = python_tools()
    # componentize-py adds the active environment's packages to the guest's import path.
    env = {**os.environ, "VIRTUAL_ENV": str(programs.parent), "RUST_BACKTRACE": "0"}
    world = ("--wit-path", "guest.wit", "--world", "guest")
    app = ("--python-path", "python", module, "--output", output)
    run(programs / "componentize-py", *world, "componentize", *app, cwd=sources, env=env)


def write_tar(files: dict[str, Path], output: Path) -> None:
    """Writes the same bytes for the same files, with no times or owners. Leaves out folders."""
    import tarfile

    with tarfile.open(output, "w", format=tarfile.USTAR_FORMAT) as tar:
        for name, path in sorted(files.items()):
            if path.is_file():
                data = path.read_bytes()
                member = tarfile.TarInfo(name)
                member.size = len(data)
                tar.addfile(member, io.BytesIO(data))


def build_python(sources: Path, output: Path) -> None:
    componentize(sources, "toolcrib_wasm", output)


def build_python_stdlib(sources: Path, output: Path) -> None:
    componentize(sources, "compile_stdlib", sources / "unused.wasm")
    compiled = sources / "python" / "compiled"
    files = {path.relative_to(compiled).as_posix(): path for path in compiled.rglob("*")}

    find_zones = "import tzdata; print(ascii(tzdata.__path__[0]))"
    zones = Path(literal_eval(run(python_tools() / "python", "-c", find_zones))) / "zoneinfo"
    for path in zones.rglob("*"):
        if path.suffix not in (".py", ".pyc"):
            files[f"zone-data/{path.relative_to(zones).as_posix()}"] = path
    write_tar(files, output)


def program(name: str) -> str:
    """Finds a program on the PATH, with the ending that it has on Windows."""
    if path := shutil.which(name):
        return path
    raise BuildError(f"{name} is not on the PATH. The JavaScript guest needs Node.js 20 or newer.")


def run_build_script(sources: Path, script: str, output: Path) -> None:
    project = sources / "javascript"
    quietly = ("--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund")
    run(program("npm"), "ci", "--omit=dev", *quietly, cwd=project)
    run(program("node"), "--import", "tsx", script, output, cwd=project)


def build_javascript(sources: Path, output: Path) -> None:
    run_build_script(sources, "build/main.ts", output)


def build_javascript_data(sources: Path, output: Path) -> None:
    data = sources / "data"
    run_build_script(sources, "build/data/main.ts", data)
    write_tar({path.relative_to(data).as_posix(): path for path in data.rglob("*")}, output)


RECIPES = (
    Recipe(
        "python.wasm",
        PYTHON_PINS,
        (
            "guest.wit",
            "python/toolcrib_wasm.py",
            "python/toolcrib/**/*.py",
            "python/toolcrib_runner/**/*.py",
        ),
        build_python,
    ),
    Recipe(
        "python-stdlib.tar",
        PYTHON_PINS,
        ("guest.wit", "python/compile_stdlib.py"),
        build_python_stdlib,
    ),
    Recipe(
        "javascript.wasm",
        (),
        ("guest.wit", *JAVASCRIPT_PROJECT, "javascript/build/*.ts", "javascript/src/**/*.ts"),
        build_javascript,
    ),
    Recipe(
        "javascript-data.tar",
        (),
        (*JAVASCRIPT_PROJECT, "javascript/build/data/*.ts"),
        build_javascript_data,
    ),
)


def make(recipe: Recipe) -> Path:
    """Gives the artefact's path, building it if the cache does not have it."""
    inputs = {
        path.relative_to(GUESTS).as_posix(): path.read_bytes()
        for pattern in ("build.py", *recipe.inputs)
        for path in sorted(GUESTS.glob(pattern))
    }
    folder = cache_folder() / "guests" / digest((recipe.artefact, recipe.pins, inputs))
    artefact = folder / recipe.artefact
    if artefact.exists():
        return artefact
    with locked(folder):
        if artefact.exists():
            return artefact
        print(f"Building {recipe.artefact}", file=sys.stderr)
        sources = folder / "sources"
        shutil.rmtree(sources, ignore_errors=True)
        for name, data in inputs.items():
            (sources / name).parent.mkdir(parents=True, exist_ok=True)
            (sources / name).write_bytes(data)
        recipe.build(sources, sources / recipe.artefact)
        # Readers take no lock, so the artefact must appear whole.
        (sources / recipe.artefact).replace(artefact)
        shutil.rmtree(sources, ignore_errors=True)
    return artefact


def main() -> None:
    try:
        paths = {recipe.artefact: str(make(recipe)) for recipe in RECIPES}
    except (BuildError, OSError) as error:
        sys.exit(f"Could not build the guests: {error}")
    print(json.dumps(paths))


if __name__ == "__main__":
    main()
