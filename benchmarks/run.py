"""Runs the benchmarks on the binary that TOOLCRIB_BIN names, and prints their table."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import calls
import code_mode
import faults
import gaps
import large_arguments
import loop
import many_clients
import many_tools
import package_proposal
import packages
import recording_cost
import runtimes
import scale
import search
import toole
from options import Options, find_binary
from page import machine, write_figures
from table import Row, markdown
from timing import WrongAnswer

BENCHMARKS = {
    "calls": calls.measure,
    "jinja2": packages.template,
    "requests": packages.request,
    "beautifulsoup4": packages.links,
    "pandas": packages.groups,
    "clients": many_clients.measure,
    "arguments": large_arguments.measure,
    "memory": many_tools.measure,
    "recording": recording_cost.measure,
    "loop": loop.measure,
    "proposal": package_proposal.measure,
    "code": code_mode.measure,
    "scale": scale.measure,
    "gaps": gaps.measure,
    "runtimes": runtimes.measure,
    "faults": faults.measure,
    "search": search.measure,
}
LINUX_ONLY = {"arguments", "memory"}
IDLE_SECONDS = 90


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    parser.add_argument("--quick", action="store_true", help="few rounds, to see that they run")
    parser.add_argument("--write", action="store_true", help="put the table in docs/benchmarks.md")
    parser.add_argument("--seed", type=int, default=1, help="which faults are drawn")
    parser.add_argument("--faults", type=int, default=12, metavar="N", help="faults for each tool")
    parser.add_argument("--idle", type=int, metavar="SECONDS", help="how long `memory` waits")
    arguments = parser.parse_args()
    if arguments.idle is None:
        arguments.idle = 2 if arguments.quick else IDLE_SECONDS
    if unknown := set(arguments.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {min(unknown)}; choose from {', '.join(BENCHMARKS)}")
    if arguments.write and (arguments.quick or arguments.names):
        parser.error("--write replaces the whole table, so it takes no NAME and no --quick")
    if arguments.write and toole.load() is None:
        parser.error(f"--write would drop the rows that need ToolE: {toole.MISSING}")
    if arguments.faults < 1:
        parser.error("--faults must be 1 or more")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    binary = find_binary()
    rows: list[Row] = []
    failed = []
    with tempfile.TemporaryDirectory(prefix="toolcrib-bench-") as scratch:
        options = Options(
            binary, Path(scratch), arguments.quick, arguments.seed, arguments.faults, arguments.idle
        )
        for name in arguments.names or BENCHMARKS:
            if name in LINUX_ONLY and sys.platform != "linux":
                print(f"{name} is skipped: it needs Linux", file=sys.stderr)
                continue
            started = time.monotonic()
            try:
                rows.extend(BENCHMARKS[name](options))
            except WrongAnswer as error:
                failed.append(name)
                print(f"{name}: {error}", file=sys.stderr)
            print(f"{name} took {time.monotonic() - started:.0f} s", file=sys.stderr)
    figures = f"{markdown(rows)}\n\n{machine()}"
    print(figures)
    if failed:
        sys.exit(f"The table is incomplete, and was not written: {', '.join(failed)} failed.")
    if arguments.write:
        write_figures("benchmarks.md", figures)


if __name__ == "__main__":
    main()
