"""Backs Internet sockets with the host's streams. Any other kind stays the system's own."""

from __future__ import annotations

import _socket

from toolcrib_runner.environment import SANDBOXED
from toolcrib_runner.network import endpoints, names
from toolcrib_runner.network.endpoints import Endpoint
from toolcrib_runner.unavailable import NetworkFeatureError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_INTERNET = (_socket.AF_INET, _socket.AF_INET6)
_NONBLOCK = getattr(_socket, "SOCK_NONBLOCK", 0)
_TYPE_FLAGS = _NONBLOCK | getattr(_socket, "SOCK_CLOEXEC", 0)


def apply(module: Any) -> None:
    module.socket = _socket_class(module)
    look_up = _with_enums(module)
    vars(module).update(getaddrinfo=look_up, gethostbyname=names.gethostbyname)
    for name in ("gethostbyaddr", "gethostbyname_ex", "getnameinfo"):
        setattr(module, name, names.refuse)


def _with_enums(module: Any) -> Callable[..., object]:
    def getaddrinfo(*args: Any, **options: Any) -> list[tuple[Any, ...]]:
        return [
            (module.AddressFamily(family), module.SocketKind(kind), *rest)
            for family, kind, *rest in names.getaddrinfo(*args, **options)
        ]

    return getaddrinfo


def _socket_class(module: Any) -> type:
    system: Any = module.socket

    class socket(system):  # type: ignore[misc]
        _endpoint: Endpoint | None = None

        def __init__(
            self, family: int = -1, type: int = -1, proto: int = -1, fileno: int | None = None
        ) -> None:
            self._io_refs, self._closed = 0, False
            if fileno in endpoints.by_descriptor:
                self._endpoint = endpoints.by_descriptor[fileno]
            elif fileno is None and family in (-1, *_INTERNET):
                self._endpoint = _open(family, type, proto)
            elif SANDBOXED:
                raise NetworkFeatureError("open a socket other than TCP")
            else:
                super().__init__(family, type, proto, fileno)

        @property
        def family(self) -> Any:
            return module.AddressFamily(self._endpoint.family) if self._endpoint else super().family

        @property
        def type(self) -> Any:
            return module.SOCK_STREAM if self._endpoint else super().type

        @property
        def proto(self) -> Any:
            return self._endpoint.proto if self._endpoint else super().proto

        @property
        def timeout(self) -> Any:
            return self.gettimeout()

        def detach(self) -> Any:
            if self._endpoint is None:
                return super().detach()
            endpoint, self._endpoint, self._closed = self._endpoint, None, True
            return endpoint.fileno()

        def _real_close(self) -> None:
            if self._endpoint is None:
                super()._real_close()
            else:
                self._endpoint.close()

        def __del__(self) -> None:
            if self._endpoint is None:
                super().__del__()
            else:
                self._endpoint.close()

    # `close` is the system's, which waits for the files that `makefile` gave out.
    for name in (set(vars(Endpoint)) & set(dir(system))) - {"close"}:
        if not name.startswith("_"):
            setattr(socket, name, _dispatcher(getattr(Endpoint, name), getattr(system, name)))
    socket.__module__, socket.__qualname__ = "socket", "socket"
    return socket


def _open(family: int, kind: int, proto: int) -> Endpoint:
    if kind != -1 and kind & ~_TYPE_FLAGS != _socket.SOCK_STREAM:
        raise NetworkFeatureError("use UDP or raw sockets")
    endpoint = Endpoint(_socket.AF_INET if family == -1 else family, max(proto, 0))
    if kind != -1 and kind & _NONBLOCK:
        endpoint.setblocking(False)
    return endpoint


def _dispatcher(hosted: Callable[..., object], system: Callable[..., object]) -> Any:
    def method(self: Any, *args: object, **options: object) -> object:
        if self._endpoint is None:
            return system(self, *args, **options)
        return hosted(self._endpoint, *args, **options)

    return method
