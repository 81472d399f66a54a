"""Keeps `selectors` from choosing epoll or kqueue, which know nothing of the host's streams."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def apply(selectors: Any) -> None:
    selectors.DefaultSelector = getattr(selectors, "PollSelector", selectors.SelectSelector)
