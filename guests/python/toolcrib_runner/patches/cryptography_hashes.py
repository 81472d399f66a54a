"""Has the hashes, signatures and derived keys of `cryptography` refuse a secret's placeholder."""

from typing import Any

from toolcrib_runner import placeholders


def apply(module: Any) -> None:
    if not placeholders.may_appear():
        return
    for name in {"Hash", "HMAC", "HKDF", "PBKDF2HMAC", "Scrypt"} & vars(module).keys():
        kind = getattr(module, name)
        for method in {"update", "derive"} & vars(kind).keys():
            setattr(kind, method, placeholders.checking(getattr(kind, method)))
        if name == "HMAC":
            # Its key goes to a constructor written in Rust, which ignores `__init__`.
            kind.__init__ = lambda self, key, *args, **options: placeholders.check(key)
