"""Finds the charset that is stated for a document. None is guessed."""

import codecs
import re
from contextlib import suppress

from toolcrib import ToolError

_LABEL = r"""\s*=\s*["']?\s*([\w.:-]+)"""
_IN_HEADER = re.compile(f"charset{_LABEL}", re.I)
_IN_PAGE = re.compile(rf"(?:<meta\s[^<>]*?charset|<\?xml\s[^<>]*?encoding){_LABEL}", re.I)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
# Browsers read these as the larger sets that grew from them, and pages rely on it.
_WIDER = {"ascii": "cp1252", "iso8859-1": "cp1252", "iso8859-9": "cp1254", "shift_jis": "cp932"}
_WIDER |= {"gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949"}


def _codec(label: str) -> str | None:
    with suppress(LookupError, ValueError):
        b"a".decode(label, "replace")
        name = codecs.lookup(label).name
        return _WIDER.get(name, name)
    return None


def _labels_in_page(data: bytes, media_type: str) -> list[str]:
    head = data[: 16 << 10].decode("ascii", "replace")
    # Plain text may quote a tag, which says nothing of the text itself.
    if "html" not in media_type and not re.match(r"\s*<(!doctype html|html|\?xml)", head, re.I):
        return []
    labels = _IN_PAGE.findall(_COMMENT.sub("", head))
    # A page whose tags could be read as ASCII is not UTF-16, whatever they say.
    return [label for label in labels if "16" not in label.lower().partition("utf")[2]]


def stated(data: bytes, media_type: str, encoding: str | None) -> str:
    """By the byte order mark, the caller, the server or the page, in that order. Else UTF-8."""
    if encoding and not _codec(encoding):
        message = f"There is no text encoding named {encoding!r}."
        advice = "Use a name such as windows-1252 or shift_jis."
        raise ToolError("INVALID_INPUT", message, parameter="encoding", suggestion=advice)
    if data.startswith(codecs.BOM_UTF8):
        return "utf-8"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    declared = _IN_HEADER.findall(media_type) + _labels_in_page(data, media_type)
    return next(filter(None, map(_codec, [encoding] if encoding else declared)), "utf-8")
