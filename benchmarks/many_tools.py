"""The memory of a server whose 200 tools import different things, in use and when left alone."""

import contextlib
import sqlite3
import time
from collections.abc import Iterator, Sequence

import fill_home
from client import Client
from footprint import held_megabytes
from library import Library, Spec
from options import Options
from real_tools import pinned
from sdk import SDK, sdk_command
from table import Row
from timing import expect

TOOLS = 200
IN_USE = 5
# Each tool imports another subset of these beside jinja2, so that no two import the same.
MODULES = (
    "argparse",
    "configparser",
    "difflib",
    "email.parser",
    "fractions",
    "html.parser",
    "tomllib",
    "xml.dom.minidom",
)
IMPORTS = "import jinja2"
CODE = f"""\
{IMPORTS}


def NAME(text: str) -> int:
    return int(jinja2.Template("{{{{ text | wordcount }}}}").render(text=text))
"""
SEEDS = {"python": "seed_in_guest", "native-python": "seed_on_host"}


def runtime_of(number: int) -> str:
    return "native-python" if number % IN_USE == IN_USE - 1 else "python"


def imports_of(number: int) -> str:
    chosen = [f"import {name}" for bit, name in enumerate(MODULES) if number >> bit & 1]
    return "\n".join([*chosen, IMPORTS])


def spec(name: str, runtime: str, imports: str = IMPORTS) -> Spec:
    return fill_home.seed_spec(name) | {
        "implementation": runtime,
        "permissions": {"native": runtime == "native-python"},
        "dependencies": pinned("jinja2"),
        "code": CODE.replace("NAME", name).replace(IMPORTS, imports),
    }


def stock(library: Library, count: int) -> list[Spec]:
    """One tool of each runtime is checked, and the others are copies with other imports."""
    for runtime, seed in SEEDS.items():
        library.install(spec(seed, runtime))
    specs = []
    with contextlib.closing(sqlite3.connect(library.home / "library.db")) as db, db:
        db.row_factory = sqlite3.Row
        for number, (name, description) in enumerate(fill_home.made_up(count)):
            runtime, imports = runtime_of(number), imports_of(number)
            fill_home.copy(db, SEEDS[runtime], name, description, (IMPORTS, imports))
            specs.append(spec(name, runtime, imports))
    return specs


def use(clients: Sequence[Client], specs: Sequence[Spec]) -> None:
    """Calls each tool a few times, in case a server prepares only for those that are repeated."""
    for client in clients:
        for name in (own["name"] for own in specs for _ in range(3)):
            expect(client.call(name, {"text": "one two three"})["result"], 3, name)


def measure(options: Options) -> Iterator[Row]:
    library = Library(options)
    specs = stock(library, options.rounds(TOOLS))
    idle = options.idle_seconds
    with library.serve() as toolcrib, Client(sdk_command(options, specs)) as sdk:
        clients = (toolcrib, sdk)

        def row(work: str) -> Row:
            time.sleep(1)
            ours, official = (held_megabytes(client.server.pid) for client in clients)
            return Row(work, ours, "MB", None, (SDK, official))

        use(clients, specs[:IN_USE])
        yield row(f"Memory with {len(specs)} importing tools, {IN_USE} of them in use")
        use(clients, specs)
        yield row("The same, just after all were used")
        deadline = time.monotonic() + idle
        while time.monotonic() < deadline:
            use(clients, specs[:IN_USE])
            time.sleep(1)
        yield row(f"The same, after {idle} s with {IN_USE} in use again")
        time.sleep(idle)
        yield row(f"The same, after {idle} s with none in use")
