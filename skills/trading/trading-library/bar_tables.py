"""Finds the header and the columns of bars in a CSV file or in a JSON value."""

import codecs
import csv
import io
import re
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from date_columns import find_dates, is_clock

from toolcrib import ToolError

NEEDED = ("open", "high", "low", "close", "volume")
# Earlier names win, so `Close` is taken before `Last` or `Price`.
# Letters beyond ASCII are left out, since files differ in how they encode them.
_NAMES = {
    "open": ("open", "o", "erffnung", "erster"),
    "high": ("high", "h", "hoch"),
    "low": ("low", "l", "tief"),
    "close": ("close", "c", "schluss", "schlusskurs", "last", "price"),
    "volume": ("volume", "vol", "v", "tickvol", "volumen"),
    "date": ("date", "datetime", "timestamp", "datum", "day", "t"),
    "time": ("time", "zeit"),
    "ticker": ("ticker", "symbol"),
}
_OTHER_THINGS = {"adj", "adjusted", "prev", "previous", "interest", "int", "change", "52", "avg"}
# A table pasted from Yahoo has each heading's tooltip after it.
_TOOLTIP = re.compile(r"(?<=close)\W*(adjusted )?close price adjusted.*", re.DOTALL)
_TICKER = re.compile(r"[A-Z]{1,5}([.-][A-Z]{1,3})?|\d{4,6}\.[A-Z]{1,2}")
# These look like a ticker beside `Open` or `Close`, and say what kind of prices they are.
_KINDS = re.compile(r"PX|BID|ASK|MID|DAY|DAILY|WEEK|BAR|RAW|UNADJ|PRICE|STOCK|DATA|DF|EOD|RTH|USD")
_TITLE_LINES = 30
MAX_FILE_BYTES = 64 << 20


class Table(NamedTuple):
    """Columns by their role, and the line or row that each position came from."""

    source: str
    columns: dict[str, Sequence[Any]]
    places: Sequence[int]
    # The ticker that the headings name, if they do.
    heading: str = ""


def roles(header: Sequence[object], ticker: str = "") -> dict[str, list[int]]:
    """The columns that could play each role: by their whole name, or else by one word of it."""
    names_in_ascii = (str(name).encode("ascii", "ignore").decode() for name in header)
    words = [re.findall("[a-z0-9]+", _TOOLTIP.sub("", name.lower())) for name in names_in_ascii]
    found = {}
    for role, names in _NAMES.items():
        whole = [[at for at, own in enumerate(words) if own == [name]] for name in names]
        part = [
            [at for at, own in enumerate(words) if name in own and not _OTHER_THINGS & set(own)]
            for name in names[: 3 if role == "date" else 1]
        ]
        if candidates := next(filter(None, whole[:1] + part[:1] + whole[1:] + part[1:]), None):
            found[role] = [at for at in candidates if ticker.lower() in words[at]] or candidates
    return found


def from_file(path: Path, ticker: str) -> Table:
    # Opened without asking whether it exists, so that a refusal is told as one.
    try:
        with path.open("rb") as file:
            is_large = path.stat().st_size > MAX_FILE_BYTES
            raw = b"" if is_large else file.read()
    except PermissionError:
        raise
    except (OSError, ValueError):
        message = f"There is no file {str(path)[:200]!r}."
        raise ToolError("INVALID_INPUT", message, parameter="data") from None
    if is_large:
        raise ToolError("OUT_OF_RANGE", f"{path.name} is over 64 MB.", parameter="data")
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ToolError("DATA_FORMAT_ERROR", f"{path.name} is a workbook. Save it as CSV.")
    is_utf16 = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError:
        message = f"{path.name} is not UTF-8. Save it as CSV in UTF-8."
        raise ToolError("DATA_FORMAT_ERROR", message, parameter="data") from None
    lines = io.StringIO(text, newline=None).readlines()
    try:
        start, delimiter = _header(lines)
        header, *rows = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    except (csv.Error, ValueError) as error:
        raise ToolError("DATA_FORMAT_ERROR", f"{path.name} is not a table: {error}.") from None
    for line, row in enumerate(rows, start + 2):
        if len(row) > len(header) and "".join(row[len(header) :]).strip():
            message = f"{path.name}, line {line}: there are more cells than column names."
            raise ToolError("DATA_FORMAT_ERROR", message)
    columns = [column[1:] for column in zip_longest(header, *rows, fillvalue="")]
    places = range(start + 2, start + 2 + len(rows))
    return _table(f"{path.name}", header, columns, places, ticker)


def _header(lines: list[str]) -> tuple[int, str]:
    best = (0, 0, ",")
    for at, line in enumerate(lines[:_TITLE_LINES]):
        for delimiter in ",;\t|":
            found = roles(next(csv.reader([line], delimiter=delimiter), []))
            count = len({found[role][0] for role in NEEDED if role in found})
            if count == len(NEEDED):
                return at, delimiter
            best = max(best, (count, -at, delimiter))
    if not "".join(lines[:_TITLE_LINES]).strip():
        raise ValueError("it is empty")
    return -best[1], best[2]


def from_value(value: object, ticker: str) -> Table:
    """Columns of lists, rows as objects, or rows as lists under a row of names."""
    source, rows = ticker or "data", value if isinstance(value, list) else []
    header: list[Any]
    columns: list[Sequence[Any]]
    if isinstance(value, dict) and any(isinstance(column, list) for column in value.values()):
        header = [name for name, column in value.items() if isinstance(column, list)]
        columns = [value[name] for name in header]
        if len(set(map(len, columns))) > 1:
            raise ToolError("DATA_FORMAT_ERROR", f"{source}: the columns differ in length.")
    elif rows and all(isinstance(row, dict) for row in rows):
        header = list(dict.fromkeys(name for row in rows for name in row))
        columns = [[row.get(name) for row in rows] for name in header]
    elif rows and rows[0] and all(isinstance(row, list) for row in rows):
        header, columns = rows[0], [column[1:] for column in zip_longest(*rows)]
    else:
        message = f"{source}: bars are columns of lists, a list of rows, or the path of a CSV file."
        raise ToolError("DATA_FORMAT_ERROR", message, parameter="data")
    return _table(source, header, columns, range(1, len(columns[0]) + 1 if columns else 0), ticker)


def _table(
    source: str,
    header: Sequence[object],
    columns: Sequence[Sequence[Any]],
    places: Sequence[int],
    ticker: str,
) -> Table:
    found = roles(header, ticker)
    if missing := [role for role in NEEDED if role not in found]:
        has = ", ".join(str(name) for name in header)[:200]
        message = f"{source} has no column for {', '.join(missing)}. It has: {has}."
        raise ToolError("MISSING_COLUMNS", message, parameter="data", details={"missing": missing})
    for role in NEEDED:
        if len(found[role]) > 1:
            rivals = " and ".join(str(header[at]) for at in found[role][:2])
            raise ToolError("DATA_FORMAT_ERROR", f"{source}: both {rivals} could be the {role}.")
    chosen = {role: places[0] for role, places in found.items()}
    if "date" not in chosen and "time" in chosen and not is_clock(columns[chosen["time"]]):
        chosen["date"] = chosen.pop("time")
    if "date" not in chosen:
        chosen.pop("time", None)
        spare = {at: cells for at, cells in enumerate(columns) if at not in chosen.values()}
        chosen |= find_dates(source, header, spare)
    elif chosen.get("time") == chosen["date"]:
        del chosen["time"]
    by_role = {role: columns[at] for role, at in chosen.items()}
    return Table(source, by_role, places, _heading(header, columns, chosen))


def _heading(
    header: Sequence[object], columns: Sequence[Sequence[Any]], chosen: dict[str, int]
) -> str:
    """The ticker in `AAPL.Open` or `Open_AAPL`, or in the row that yfinance puts under them."""
    if list(columns[0][:1]) == ["Ticker"]:
        return str(columns[chosen["close"]][0] or "")
    rest, *others = {
        str(header[chosen[role]]).upper().replace(role.upper(), "", 1).strip(" ._-:^(),'")
        for role in NEEDED[:4]
    }
    return rest if not others and _TICKER.fullmatch(rest) and not _KINDS.fullmatch(rest) else ""
