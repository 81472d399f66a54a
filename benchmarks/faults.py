"""How many seeded faults the behaviour diff shows, and whether harmless rewrites alarm it."""

import random
import re
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import Any

from fault_seeding import Fault, possible_faults
from library import Library
from options import Options
from rewrites import rewritten
from table import Goal, Row
from timing import expect

STARTER = Path(__file__).resolve().parent.parent / "skills" / "starter"
SPECS = Path(__file__).resolve().with_name("fault_tools")
EXAMPLES = re.compile(r"^( +)examples:\n(?:\1[ -].*\n|\n)*", re.MULTILINE)
WRITES_OR_SENDS = re.compile(r"^  (write|net):", re.MULTILINE)


def plain_python_skills(*, with_functions: bool) -> list[Path]:
    """The starter skills in Python that need no packages: the tools, or the code they share."""
    manifests = {path.parent: path.read_text("utf-8") for path in STARTER.glob("*/tool.yaml")}
    return sorted(
        folder
        for folder, text in manifests.items()
        if "\nruntime: python\n" in text
        and "\ndependencies:" not in text
        and ("\nfunctions:" in text) == with_functions
    )


def folders_of_specs(options: Options) -> list[Path]:
    """The further tools that write or send, which a model wrote, as skill folders."""
    library = Library(options)
    parent = Path(tempfile.mkdtemp(prefix="tools-", dir=options.scratch))
    for spec in sorted(SPECS.glob("*.yaml")):
        library.install(spec)
        library.run("export", spec.stem, str(parent))
    return sorted(parent.iterdir())


def grouped(tools: list[Path]) -> dict[str, list[Path]]:
    """By what their permissions let them do."""
    acting = [
        tool for tool in tools if WRITES_OR_SENDS.search((tool / "tool.yaml").read_text("utf-8"))
    ]
    return {"only answer": [tool for tool in tools if tool not in acting], "write or send": acting}


def sources(tool: Path) -> dict[str, str]:
    paths = sorted(path for path in tool.glob("*.py") if path.name != "tests.py")
    return {path.name: path.read_text("utf-8") for path in paths}


def draw(tool: Path, seed: int, count: int) -> list[Fault]:
    """Takes from each kind in turn, since strings and statements would crowd out the rest."""
    chance = random.Random(f"{seed} {tool.name}")
    by_kind: defaultdict[str, list[Fault]] = defaultdict(list)
    for file, source in sources(tool).items():
        for fault in possible_faults(file, source):
            by_kind[fault.kind].append(fault)
    piles = [chance.sample(pile, len(pile)) for pile in by_kind.values()]
    chance.shuffle(piles)
    return [fault for layer in zip_longest(*piles) for fault in layer if fault][:count]


def check(library: Library, tool: Path, files: dict[str, str], *, with_tests: bool) -> Any:
    with tempfile.TemporaryDirectory() as parent:
        folder = Path(parent, tool.name)
        shutil.copytree(tool, folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
        for file, source in files.items():
            (folder / file).write_text(source, "utf-8")
        if not with_tests:
            (folder / "tests.py").unlink(missing_ok=True)
            manifest = folder / "tool.yaml"
            manifest.write_text(EXAMPLES.sub("", manifest.read_text("utf-8")), "utf-8")
        report = library.run("check", str(folder))
    if not with_tests:
        expect(report["tests"], [], f"examples and tests left in {tool.name}")
    return report


def has_failed(report: Any) -> bool:
    return any(check["status"] == "failed" for check in report["checks"])


def outcome(library: Library, without_tools: Library, tool: Path, fault: Fault) -> str:
    files = {fault.file: fault.source()}
    report = check(library, tool, files, with_tests=False)
    if report["changes"]["behaviour"]:
        return "shown"
    if report["changes"]["effects"]:
        return "shown by effects"
    if has_failed(report):
        print(f"  does not load: {tool.name}/{fault}", file=sys.stderr)
        return "stopped"
    # A miss may change nothing at all. One that fails the author's tests is known to matter.
    is_real = has_failed(check(without_tools, tool, files, with_tests=True))
    found = "missed, fails a test" if is_real else "missed"
    compared = report["changes"]["compared"]
    print(f"  {found} ({compared} calls compared): {tool.name}/{fault}", file=sys.stderr)
    return found


def raises_alarm(library: Library, tool: Path) -> bool:
    files = {file: rewritten(source) for file, source in sources(tool).items()}
    report = check(library, tool, files, with_tests=False)
    compared = not has_failed(report) and report["changes"]["compared"] > 0
    expect(compared, True, f"the rewrite of {tool.name} was compared")
    changed = report["changes"]["behaviour"] + report["changes"]["effects"]
    if changed:
        print(f"  alarm: {tool.name}: {changed[0]}", file=sys.stderr)
    return bool(changed)


def share_shown(work: str, outcomes: Counter[str], goal: Goal | None = None) -> Row:
    shown = outcomes["shown"] + outcomes["shown by effects"]
    loaded = outcomes.total() - outcomes["stopped"]
    return Row(f"{work}: {shown} of {loaded}", 100 * shown / max(loaded, 1), "%", goal)


def measure(options: Options) -> Iterator[Row]:
    # With no live version to compare, the second runs an author's tests much sooner.
    library, without_tools = Library(options), Library(options)
    for shared in plain_python_skills(with_functions=False):
        library.install(shared)
        without_tools.install(shared)
    groups = grouped(plain_python_skills(with_functions=True) + folders_of_specs(options))
    outcomes: dict[str, Counter[str]] = {group: Counter() for group in groups}
    raised: list[bool] = []
    for group, tools in groups.items():
        for tool in tools[:1] if options.quick else tools:
            library.install(tool)
            for fault in draw(tool, options.seed, options.faults_per_tool):
                outcomes[group][outcome(library, without_tools, tool, fault)] += 1
            raised.append(raises_alarm(library, tool))
    overall = sum(outcomes.values(), Counter[str]())
    yield share_shown("Seeded faults that the behaviour diff shows", overall, Goal("at least", 90))
    for group, own in outcomes.items():
        yield share_shown(f"The same, in tools that {group}", own)
    yield Row("Of those shown, the ones that only effects show", overall["shown by effects"], "")
    real = overall["missed, fails a test"]
    work = f"Of the {overall['missed'] + real} not shown, those that fail the author's tests"
    yield Row(work, real, "")
    yield Row("Further faults, which stop the tool from loading", overall["stopped"], "")
    work = f"Alarms on harmless rewrites of {len(raised)} tools"
    yield Row(work, sum(raised), "", Goal("at most", 0))
