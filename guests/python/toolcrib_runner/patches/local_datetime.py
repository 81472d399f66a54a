"""Makes the naive times of `datetime` local to the job's zone.

The classes are written in C and call the C library, so their own methods are replaced. Subclasses
in their place would fail the type checks of `zoneinfo`, `sqlite3` and `pickle`.
"""

import time
from datetime import UTC, date, datetime, timezone, tzinfo
from typing import Any

from toolcrib_runner.local_time import zone
from toolcrib_runner.replacement import replace_methods

_DATETIME: dict[str, Any] = dict(vars(datetime))
_DATE: dict[str, Any] = dict(vars(date))


def apply(module: Any) -> None:
    replace_methods(date, fromtimestamp=classmethod(_date_fromtimestamp), today=classmethod(today))
    replace_methods(
        datetime,
        now=classmethod(now),
        fromtimestamp=classmethod(fromtimestamp),
        timestamp=timestamp,
        astimezone=astimezone,
    )


def _naive(cls: Any, moment: datetime) -> Any:
    if cls is datetime:
        return moment.replace(tzinfo=None)
    fold = {"fold": 1} if moment.fold else {}
    return cls(*moment.timetuple()[:6], moment.microsecond, None, **fold)


def now(cls: Any, tz: tzinfo | None = None) -> Any:
    if tz is None and (local := zone()):
        return _naive(cls, _DATETIME["now"](datetime, local))
    return _DATETIME["now"](cls, tz)


def today(cls: Any) -> Any:
    return cls.fromtimestamp(time.time())


def fromtimestamp(cls: Any, timestamp: float, tz: tzinfo | None = None) -> Any:
    if tz is None and (local := zone()):
        return _naive(cls, _DATETIME["fromtimestamp"](datetime, timestamp, local))
    return _DATETIME["fromtimestamp"](cls, timestamp, tz)


def _date_fromtimestamp(cls: Any, timestamp: float, /) -> Any:
    if zone() is None:
        return _DATE["fromtimestamp"](cls, timestamp)
    return cls(*time.localtime(timestamp)[:3])


def _in_zone(moment: datetime, local: tzinfo) -> datetime:
    """A plain `datetime`, so that no method of a subclass is called."""
    return datetime.combine(datetime.date(moment), datetime.time(moment), local)


def timestamp(self: datetime) -> Any:
    if self.tzinfo is None and (local := zone()):
        self = _in_zone(self, local)
    return _DATETIME["timestamp"](self)


def astimezone(self: datetime, tz: tzinfo | None = None) -> Any:
    convert = _DATETIME["astimezone"]
    if (local := zone()) is None:
        return convert(self, tz)
    if datetime.utcoffset(self) is None:
        offset: Any = _in_zone(self, local).utcoffset()
        self = datetime.replace(self, tzinfo=timezone(offset))
    if tz is None:
        there = convert(convert(self, UTC), local)
        tz = timezone(there.utcoffset(), there.tzname())
    return convert(self, tz)
