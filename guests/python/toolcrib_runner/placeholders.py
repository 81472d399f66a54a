"""Keeps a secret's placeholder from where the host cannot swap it for the value."""

from __future__ import annotations

from binascii import a2b_base64, b2a_base64

from toolcrib._errors import failure
from toolcrib_runner import environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_BUFFERS = (bytes, bytearray, memoryview)


def check(*values: object) -> None:
    """Raises if one of `values`, on its way into a hash, holds a placeholder of this job."""
    for value in values:
        if isinstance(value, _BUFFERS):
            _refuse(bytes(value), _decoded_forms, "a hash or signature made with it would be wrong")


def check_sent(data: memoryview) -> None:
    """The host swaps secrets into HTTP requests only, so any other server would get the text."""
    if environment.placeholders:
        _refuse(bytes(data), _encoded_forms, "a server that is not HTTP would not get its value")


def _refuse(data: bytes, forms: Callable[[bytes], list[bytes]], consequence: str) -> None:
    for name, text in environment.placeholders.items():
        placeholder = text.encode()
        if any(form in data for form in (placeholder, *forms(placeholder))):
            raise failure(
                "PERMISSION_DENIED",
                f"The tool has only a placeholder for the secret {name}, so {consequence}. "
                "This needs `reveal`.",
                f"Add `permissions: {{reveal: [{name}]}}` to get the real value.",
            )


def _decoded_forms(placeholder: bytes) -> list[bytes]:
    """Many services hand out a key in base64, which the tool decodes before it signs."""
    url_safe = placeholder.replace(b"-", b"+").replace(b"_", b"/")
    standard = placeholder.translate(None, b"-_")
    return [a2b_base64(text[: len(text) // 4 * 4]) for text in (url_safe, standard)]


def _encoded_forms(placeholder: bytes) -> list[bytes]:
    """SMTP and IMAP send a password in base64, at any of three offsets."""
    return [b2a_base64(placeholder[skip:], newline=False)[:-4] for skip in range(3)]


def checking(function: Callable[..., Any]) -> Callable[..., Any]:
    """Gives `function` with its arguments checked."""

    def checked(*args: object, **options: object) -> Any:
        if environment.placeholders:
            check(*args, *options.values())
        return function(*args, **options)

    return checked


def watching(constructor: Callable[..., Any]) -> Callable[..., Any]:
    """Gives `constructor` with its arguments checked, and whatever its hash is given later."""

    def construct(*args: object, **options: object) -> Any:
        if not environment.placeholders:
            return constructor(*args, **options)
        check(*args, *options.values())
        return _WatchedHash(constructor(*args, **options))

    # Such as `blake2b.MAX_KEY_SIZE`.
    vars(construct).update({n: getattr(constructor, n) for n in dir(constructor) if n.isupper()})
    return construct


class _WatchedHash:
    def __init__(self, inner: Any) -> None:
        self._inner = inner

    def update(self, data: Any, /) -> None:
        check(data)
        self._inner.update(data)

    def copy(self) -> _WatchedHash:
        return _WatchedHash(self._inner.copy())

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_inner"), name)


def may_appear() -> bool:
    """The sandbox's modules are patched before any job is known."""
    return environment.SANDBOXED or bool(environment.placeholders)
