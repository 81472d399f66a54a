"""Has `hmac` refuse a secret's placeholder."""

from __future__ import annotations

from toolcrib_runner import placeholders
from toolcrib_runner.replacement import replace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def apply(hmac: Any) -> None:
    if not placeholders.may_appear():
        return
    hmac.HMAC.__init__ = placeholders.checking(hmac.HMAC.__init__)
    hmac.HMAC.update = placeholders.checking(hmac.HMAC.update)
    replace(hmac, "digest", placeholders.checking(hmac.digest))
