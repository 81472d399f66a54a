"""Times several ways of doing one piece of work, in turns, and checks each answer."""

import statistics
import time
from collections.abc import Callable, Sequence

# Called with the number of the turn, so that no two turns need ask the same thing.
Side = Callable[[int], object]


class WrongAnswer(Exception):
    """A figure means nothing if the work was not done."""


def expect(got: object, wanted: object, what: str) -> None:
    if got != wanted:
        raise WrongAnswer(f"{what}: expected {wanted!r}, got {got!r}")


def milliseconds_since(started: float) -> float:
    return (time.perf_counter() - started) * 1000


def processor_seconds(pid: int) -> float:
    """Of all of a process's threads, ended ones too. Linux only: this is `clock_getcpuclockid`."""
    return time.clock_gettime(~pid << 3 | 2)


def timed(side: Side, turn: int, wanted: object) -> float:
    started = time.perf_counter()
    got = side(turn)
    elapsed = milliseconds_since(started)
    expect(got, wanted, f"turn {turn}")
    return elapsed


def medians(sides: Sequence[tuple[Side, int]], answer: Side, rounds: int) -> list[float]:
    """Each side's median in milliseconds. In a round, each side takes as many turns as it names.

    Rounds let a change in the machine's load fall on every side. The first only warms them up.
    """
    samples: list[list[float]] = [[] for _ in sides]
    for number in range(rounds + 1):
        for (side, turns), own in zip(sides, samples, strict=True):
            first = number * turns
            times = [timed(side, turn, answer(turn)) for turn in range(first, first + turns)]
            own.extend(times if number else [])
    return [statistics.median(own) for own in samples]
