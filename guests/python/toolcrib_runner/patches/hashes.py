"""Has `hashlib` refuse a secret's placeholder."""

from __future__ import annotations

from toolcrib_runner import placeholders
from toolcrib_runner.replacement import replace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def apply(hashlib: Any) -> None:
    if not placeholders.may_appear():
        return
    for name in ("new", *hashlib.algorithms_guaranteed):
        constructor = placeholders.watching(getattr(hashlib, name))
        replace(hashlib, name, constructor)
    for name in {"pbkdf2_hmac", "scrypt"} & vars(hashlib).keys():
        replace(hashlib, name, placeholders.checking(getattr(hashlib, name)))
