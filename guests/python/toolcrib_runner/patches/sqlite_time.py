"""Gives SQLite's date functions the modifiers `localtime` and `utc`, which its build lacks."""

import sys
import time
from functools import cache, partial
from typing import Any

from toolcrib_runner.replacement import replace

# Each function, and how many of its arguments come before the time.
_FUNCTIONS = {"date": 0, "time": 0, "datetime": 0, "julianday": 0, "unixepoch": 0, "strftime": 1}


def apply(module: Any) -> None:
    original = module.connect

    def connect(*args: Any, **options: Any) -> Any:
        connection = original(*args, **options)
        for name in _FUNCTIONS:
            connection.create_function(name, -1, partial(_call, name), deterministic=True)
        return connection

    replace(module, "connect", connect)


@cache
def _plain_connection() -> Any:
    return sys.modules["_sqlite3"].Connection(":memory:")


def _builtin(name: str, *args: object) -> Any:
    query = f"select {name}({', '.join('?' * len(args))})"
    return _plain_connection().execute(query, args).fetchone()[0]


def _call(name: str, *args: object) -> Any:
    """Calls SQLite's own function, with each of the two modifiers turned into an offset."""
    start = _FUNCTIONS[name]
    done = list(args[: start + 1])
    # SQLite ignores a modifier that asks for the kind of time which it knows it has.
    known = None
    for modifier in args[start + 1 :]:
        wanted = modifier.lower() if isinstance(modifier, str) else None
        if wanted not in ("localtime", "utc"):
            done.append(modifier)
            continue
        if known is None and _names_its_zone(args[start]):
            known = "utc"
        if wanted == known:
            continue
        if (seconds := _builtin("unixepoch", *done[start:])) is None:
            return None
        if wanted == "localtime":
            shift = time.localtime(seconds).tm_gmtoff
        else:
            shift = int(time.mktime((*time.gmtime(seconds)[:8], -1))) - seconds
        done.append(f"{shift:+} seconds")
        known = wanted
    return _builtin(name, *done)


def _names_its_zone(value: object) -> bool:
    text = value.strip().lower() if isinstance(value, str) else ""
    return text == "now" or text.endswith("z") or (text[-6:-5] in ("+", "-") and text[-3] == ":")
