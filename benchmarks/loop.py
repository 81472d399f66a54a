"""From an agent's proposal to its verdict, and from an approval back to the agent."""

import statistics
import subprocess
import time
from collections.abc import Iterator
from typing import Any

import slug_tool
from client import Client
from library import Library, Spec, passed
from options import Options
from table import Goal, Row
from timing import WrongAnswer, expect, milliseconds_since

LINES = 2000
FILLER = """\
def summarise_NUMBER(rows, limit=NUMBER):
    totals = collections.defaultdict(float)
    for index, row in enumerate(rows[:limit]):
        found = re.match(r"(\\w+)=(\\d+)", row.get("field_NUMBER", ""))
        if found and not found[1].startswith("_"):
            totals[found[1].lower()] += math.sqrt(int(found[2])) / (index + 1)
    ranked = sorted(totals.items(), key=lambda pair: (-pair[1], pair[0]))
    return json.dumps({"title": f"Report NUMBER of {len(rows)} rows", "top": ranked[:3]})

"""


def verdict(client: Client, spec: Spec) -> tuple[float, Any]:
    started = time.perf_counter()
    proposal = client.call("propose_tool", spec)
    while proposal["state"] == "checking":
        time.sleep(0.005)
        proposal = client.call("get_proposal", {"id": proposal["id"]})
    elapsed = milliseconds_since(started)
    wait_for_mutation_run(client, passed(proposal)["id"])
    return elapsed, proposal


def wait_for_mutation_run(client: Client, proposal: int) -> None:
    """It goes on after the verdict, and would take a core from whatever is timed next."""
    deadline = time.monotonic() + 60
    while client.call("get_proposal", {"id": proposal})["mutation"] is None:
        if time.monotonic() > deadline:
            raise WrongAnswer(f"the mutation run of proposal {proposal} did not end")
        time.sleep(0.05)


def approval(library: Library, client: Client, proposal: int) -> float:
    started = time.perf_counter()
    with subprocess.Popen(library.command("approve", str(proposal)), stdout=subprocess.DEVNULL):
        client.wait_for("method", "notifications/tools/list_changed")
        return milliseconds_since(started)


def over_mcp(options: Options) -> Iterator[Row]:
    library = Library(options)
    rounds = []
    with library.serve() as client:
        for number in range(options.rounds(7)):
            name = f"slugify_{number}"
            first, proposal = verdict(client, slug_tool.spec(name))
            notified = approval(library, client, proposal["id"])
            expect(client.call(name, {"text": "Now Live"})["result"], "now-live", name)
            second, proposal = verdict(client, slug_tool.next_version(name))
            expect(bool(proposal["changes"]["behaviour"]), True, "the change is shown")
            rounds.append((first, second, notified))
    first, second, notified = map(statistics.median, zip(*rounds, strict=True))
    yield Row("Proposal to verdict over MCP", first, "ms", Goal("under", 300))
    yield Row("The same for a new version, with its diff", second, "ms", Goal("under", 500))
    yield Row("Approval to the client's notification", notified, "ms", Goal("under", 200))


def from_cold(options: Options) -> Iterator[Row]:
    library = Library(options)
    times = []
    for number in range(options.rounds(5)):
        started = time.perf_counter()
        library.propose(slug_tool.spec(f"slugify_{number}"))
        times.append(milliseconds_since(started))
    work = "Proposal to verdict from a cold `toolcrib propose`"
    yield Row(work, statistics.median(times), "ms", Goal("under", 1000))


def long_spec(name: str) -> Spec:
    """Its last line has a finding, which shows that all of it was read."""
    head = f"import collections, json, math, re\n\ndef {name}():\n    return summarise_0([])\n\n"
    tail = "def last(text):\n    return eval(text)\n"
    room = LINES - (head + tail).count("\n")
    functions, blank = divmod(room, FILLER.count("\n"))
    body = "".join(FILLER.replace("NUMBER", str(number)) for number in range(functions))
    code = head + body + "\n" * blank + tail
    description = "Summarise rows in many slightly different ways."
    return {"name": name, "description": description, "parameters": {}, "code": code}


def static_checks(options: Options) -> Iterator[Row]:
    library = Library(options)
    times = []
    for number in range(options.rounds(5)):
        proposal = library.propose(long_spec(f"summarise_rows_{number}"))
        expect(
            LINES in [own["line"] for own in proposal["findings"]], True, "the last line is read"
        )
        [run] = [own for own in library.run("runs") if own["proposal"] == proposal["id"]]
        events = library.run("runs", str(run["id"]))["events"]
        ends = {
            own["event"]["check"]["name"]: own["at"] for own in events if "check" in own["event"]
        }
        times.append(1000 * max(ends[name] for name in ("structure", "docs", "syntax", "security")))
    work = f"Static checks of {LINES:,} lines, in a new process"
    yield Row(work, statistics.median(times), "ms", Goal("under", 50))


def measure(options: Options) -> Iterator[Row]:
    library = Library(options)
    # Compiling the guest is paid once for a machine, and is no part of the loop.
    library.propose(slug_tool.spec("slugify"))
    yield from over_mcp(options)
    yield from from_cold(options)
    yield from static_checks(options)
