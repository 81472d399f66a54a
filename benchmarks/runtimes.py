"""The other runtimes beside a process for each call, and heavy Python."""

import shutil
import sys
from collections.abc import Iterator
from typing import Any

import word_count
from library import Library, Spec
from options import Options
from table import Goal, Row
from timing import Side, medians

HEAVY = """\
def collatz(limit):
    steps = {1: 0}
    for start in range(2, limit):
        path, number = [], start
        while number not in steps:
            path.append(number)
            number = 3 * number + 1 if number % 2 else number // 2
        for distance, passed in enumerate(reversed(path), steps[number] + 1):
            steps[passed] = distance
    return sum(steps.values())
"""
HEAVY_LIMIT = 100_000
WHICH_PYTHON = "import sys\n\ndef which_python():\n    return sys.executable\n"


def spec(name: str, code: str, parameter: str | None = None, **more: object) -> Spec:
    # The default keeps the checks' own calls short.
    number = {"type": "integer", "default": 10, "description": "Any whole number."}
    return {
        "name": name,
        "description": f"The benchmarks' {name} tool, of no other use.",
        "parameters": {parameter: number} if parameter else {},
        "code": code,
        **more,
    }


def program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"The runtimes benchmark needs `{name}` on PATH.")


def native_interpreter(library: Library) -> str:
    native = {"implementation": "native-python", "permissions": {"native": True}}
    library.install(spec("which_python", WHICH_PYTHON, None, **native))
    return str(library.run("call", "which_python")["result"])


def trivial_calls(options: Options, library: Library) -> Iterator[Row]:
    python = word_count.python_process(native_interpreter(library))
    cases = [
        ("javascript", "node", word_count.node_process(program("node")), Goal("at most", 0.1)),
        ("bash", "bash", word_count.bash_process(program("bash")), Goal("under", 1)),
        ("native-python", "python", python, Goal("at most", 1.5)),
    ]
    for runtime, command, process, goal in cases:
        name = f"count_in_{command}"
        library.install(word_count.spec(name, runtime))
        with library.serve() as client:
            sides = [(word_count.over_mcp(client, name), 4), (process, 4)]
            ours, theirs = medians(sides, word_count.answer, options.rounds(10))
        baseline = (f"An unconfined `{command}` process", theirs)
        yield Row(f"A trivial `{runtime}` call", ours, "ms", goal, baseline)


def heavy_python(options: Options, library: Library) -> Iterator[Row]:
    library.install(spec("collatz", HEAVY, "limit"))
    module: dict[str, Any] = {}
    exec(HEAVY, module)
    wanted = module["collatz"](HEAVY_LIMIT)
    with library.serve() as client:
        sides: list[tuple[Side, int]] = [
            (lambda _: client.call("collatz", {"limit": HEAVY_LIMIT})["result"], 1),
            (lambda _: module["collatz"](HEAVY_LIMIT), 1),
        ]
        ours, native = medians(sides, lambda _: wanted, options.rounds(5))
    baseline = f"Native Python {sys.version_info.major}.{sys.version_info.minor}"
    yield Row("Heavy Python in WebAssembly", ours, "ms", baseline=(baseline, native))


def measure(options: Options) -> Iterator[Row]:
    library = Library(options)
    yield from trivial_calls(options, library)
    yield from heavy_python(options, library)
