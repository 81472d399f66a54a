"""Reads prices and volumes as brokers and spreadsheets write them."""

import re
from collections.abc import Iterable, Sequence
from math import isfinite
from typing import Any

_DRESSING = re.compile(r"[\s$€£¥'\u2019]|^[A-Z]{3}|[A-Z]{3}$|^US(?=\$)")
_SCALES = {"K": 1e3, "M": 1e6, "B": 1e9}
_GROUPED = {mark: re.compile(rf"[1-9]\d{{0,2}}(\{mark}\d{{2,3}})*\{mark}\d{{3}}") for mark in ".,"}
_OTHER = {".": ",", ",": "."}


def plain(cells: Sequence[Any]) -> list[float] | None:
    """The cells as numbers, if all are written as a program would write them."""
    try:
        numbers = list(map(float, cells))
    except (TypeError, ValueError):
        return None
    return numbers if isfinite(sum(numbers)) else None


def decimal_mark(cells: Iterable[object]) -> str | None:
    """The mark that the first unambiguous cell shows. `1,234` alone shows none."""
    for cell in cells:
        text = _DRESSING.sub("", cell).rstrip("KMB") if isinstance(cell, str) else ""
        marks = re.findall("[.,]", text)
        if len(marks) > 1:
            return marks[-1] if marks[0] != marks[-1] else _OTHER[marks[0]]
        if marks and not _GROUPED[marks[0]].fullmatch(text):
            return str(marks[0])
    return None


def number(cell: object, mark: str) -> float | None:
    """The cell's value, or None if it is not a finite number."""
    if isinstance(cell, int | float):
        return float(cell) if isfinite(cell) else None
    text = _DRESSING.sub("", str(cell).strip())
    scale = _SCALES.get(text[-1:], 1.0)
    whole, _, fraction = text.rstrip("KMB").partition(mark)
    thousands = _OTHER[mark]
    if thousands in whole and not _GROUPED[thousands].fullmatch(whole):
        return None
    found = plain([whole.replace(thousands, "") + ("." + fraction if fraction else "")])
    return found[0] * scale if found else None
