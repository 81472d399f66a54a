"""The sandbox's local zone, which its C library lacks, and `time`'s functions of local time."""

import io
import os
import struct
import time
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from toolcrib_runner import environment

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MONTH_S = 30 * 24 * 3600
_YEAR_S = 31_557_600
# With local time taken as UTC, this is `timegm`.
_timegm = time.mktime
_gmtime = time.gmtime


def zone() -> tzinfo | None:
    """Gives None for UTC, in which the C library is right by itself."""
    name = environment.time_zone
    return None if name in ("", "UTC") else _load(name)


@cache
def _load(name: str) -> tzinfo:
    try:
        return ZoneInfo(name.removeprefix(":"))
    except (ZoneInfoNotFoundError, ValueError):
        pass
    # A rule such as CET-1CEST,M3.5.0,M10.5.0/3 is the last line of a zone file with no history.
    header = b"TZif2" + bytes(15) + struct.pack(">6l", 0, 0, 0, 0, 0, 0)
    try:
        return ZoneInfo.from_file(io.BytesIO(header * 2 + f"\n{name}\n".encode()))
    except ValueError:
        raise ValueError(f"TZ names no time zone: {name!r}") from None


def tzset() -> None:
    environment.time_zone = os.environ.get("TZ", "")
    zone()


def _state(seconds: float) -> tuple[int, int, str]:
    """Gives the offset, whether it is summer time, and the abbreviation."""
    if (local := zone()) is None:
        return 0, 0, "UTC"
    moment = local.fromutc((_EPOCH + timedelta(seconds=seconds)).replace(tzinfo=local))
    offset = moment.utcoffset() or timedelta()
    return int(offset.total_seconds()), int(bool(moment.dst())), moment.tzname() or ""


def localtime(seconds: float | None = None, /) -> time.struct_time:
    whole = int(_timegm(_gmtime(seconds))) if seconds is None or seconds % 1 else int(seconds)
    offset, summer, name = _state(whole)
    return time.struct_time((*_gmtime(whole + offset)[:8], summer, name, offset))


def mktime(fields: Any, /) -> float:
    wall = _timegm(fields)
    if (local := zone()) is None:
        return wall
    moment = (_EPOCH + timedelta(seconds=wall)).replace(tzinfo=local)
    guess = moment.timestamp()
    if fields[8] < 0:
        return guess
    # The caller says whether it is summer time, so the offset is that of the nearest such time.
    nearby = (guess + sign * months * _MONTH_S for months in range(84) for sign in (-1, 1))
    for seconds in (guess, moment.replace(fold=1).timestamp(), *nearby):
        offset, summer, _ = _state(seconds)
        if summer == bool(fields[8]):
            return wall - offset
    return guess - 3600 if fields[8] else guess + 3600


def constant(name: str) -> object:
    """Gives `time.timezone` and its kin, which CPython takes from this January and July."""
    if name not in ("timezone", "altzone", "daylight", "tzname"):
        raise AttributeError(f"module 'time' has no attribute {name!r}", name=name, obj=time)
    january = time.time() // _YEAR_S * _YEAR_S
    winter, summer = _state(january), _state(january + _YEAR_S / 2)
    if winter[0] > summer[0]:
        winter, summer = summer, winter
    return {
        "timezone": -winter[0],
        "altzone": -summer[0],
        "daylight": int(winter[0] != summer[0]),
        "tzname": (winter[2], summer[2]),
    }[name]
