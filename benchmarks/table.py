"""Figures, their goals, and the Markdown table that shows them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Unit = Literal["ms", "KB", "MB", "calls/s", "%", ""]
HEADINGS = ("Work", "Baseline", "Toolcrib", "Baseline's figure", "Ratio", "Goal", "Outcome")


@dataclass(frozen=True)
class Goal:
    """A bound on a row's ratio or, where it has no baseline, on its figure."""

    relation: Literal["under", "at most", "at least"]
    bound: float

    def met_by(self, value: float) -> bool:
        if self.relation == "under":
            return value < self.bound
        return value <= self.bound if self.relation == "at most" else value >= self.bound


@dataclass(frozen=True)
class Row:
    work: str
    figure: float
    unit: Unit
    goal: Goal | None = None
    baseline: tuple[str, float] | None = None

    def cells(self) -> list[str]:
        judged, unit, beside = self.figure, str(self.unit), ("", "", "")
        if self.baseline:
            name, other = self.baseline
            judged, unit = self.figure / other, ""
            beside = (name, amount(other, self.unit), amount(judged, ""))
        verdict = ("", "")
        if self.goal:
            outcome = "met" if self.goal.met_by(judged) else "**missed**"
            verdict = (f"{self.goal.relation} {amount(self.goal.bound, unit)}", outcome)
        return [self.work, beside[0], amount(self.figure, self.unit), *beside[1:], *verdict]


def amount(value: float, unit: str) -> str:
    number = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return number + (unit if unit in ("", "%") else f" {unit}")


def markdown(rows: Iterable[Row]) -> str:
    rules = ("---", "---", "--:", "--:", "--:", "---", "---")
    lines = [HEADINGS, rules, *(row.cells() for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
