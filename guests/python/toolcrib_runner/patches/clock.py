"""Makes `time` follow the job's zone, and `strftime` take the GNU directives that musl lacks."""

import re
import time
from typing import Any

from toolcrib_runner import local_time
from toolcrib_runner.replacement import replace

_strftime = time.strftime
_asctime = time.asctime

_DIRECTIVE = re.compile(r"%([-_0^#]*)(\d*)[EO]?(.?)", re.DOTALL)
_PORTABLE = frozenset("aAbBcCdDeFgGhHIjmMnprRStTuUVwWxXyY%")
_ONLY_PORTABLE = re.compile(f"(?:[^%]|%[{''.join(sorted(_PORTABLE))}])*+")
# Each numeric directive's width, and what pads it.
_NUMBERS = {
    **dict.fromkeys("CdgHImMSUVWy", (2, "0")),
    **dict.fromkeys("ekl", (2, " ")),
    **dict.fromkeys("GuwY", (1, "0")),
    "j": (3, "0"),
    "s": (1, " "),
}
_PADDING = {"_": " ", "-": " ", "0": "0"}


def apply(module: Any) -> None:
    for function in (local_time.localtime, local_time.mktime, local_time.tzset):
        replace(module, function.__name__, function)
    for formatter in (asctime, ctime, strftime):
        replace(module, formatter.__name__, formatter)
    for name in ("timezone", "altzone", "daylight", "tzname"):
        delattr(module, name)
    module.__getattr__ = local_time.constant
    module.__all__ = [name for name in vars(module) if not name.startswith("_")]
    module.__all__ += ["timezone", "altzone", "daylight", "tzname"]


def asctime(fields: Any = None, /) -> str:
    return _asctime(local_time.localtime() if fields is None else fields)


def ctime(seconds: float | None = None, /) -> str:
    return _asctime(local_time.localtime(seconds))


def strftime(format: str, fields: Any = None, /) -> str:
    if fields is None:
        fields = local_time.localtime()
    if _ONLY_PORTABLE.fullmatch(format):
        return _strftime(format, fields)
    return _DIRECTIVE.sub(lambda directive: _expand(directive, fields), format)


def _expand(directive: re.Match[str], fields: Any) -> str:
    flags, width, letter = directive.groups()
    text = _text(letter, fields)
    if text is None:
        return directive[0]
    choice = next((flag for flag in reversed(flags) if flag in _PADDING), "")
    natural, padding = _NUMBERS.get(letter, (0, " "))
    if letter in _NUMBERS:
        text = str(int(text))
    if "#" in flags and letter in "pZ":
        text = text.lower()
    elif ("^" in flags and letter != "P") or ("#" in flags and letter in "aAbBh"):
        text = text.upper()
    least = max(int(width or 0), 0 if choice == "-" else natural)
    return text.rjust(least, _PADDING.get(choice, padding))


def _text(letter: str, fields: Any) -> str | None:
    if letter in _PORTABLE:
        return _strftime(f"%{letter}", fields)
    if letter in ("k", "l", "P"):
        return _strftime({"k": "%H", "l": "%I", "P": "%p"}[letter], fields).lower()
    if letter == "s":
        return str(int(local_time.mktime(fields)))
    if letter == "Z":
        name: str | None = getattr(fields, "tm_zone", None)
        return name or ("" if fields[8] < 0 else time.tzname[bool(fields[8])])
    if letter == "z":
        offset = getattr(fields, "tm_gmtoff", None) or 0
        hours, minutes = divmod(abs(offset) // 60, 60)
        return "" if fields[8] < 0 else f"{'-' if offset < 0 else '+'}{hours:02}{minutes:02}"
    return None
