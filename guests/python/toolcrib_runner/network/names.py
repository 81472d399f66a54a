"""Stands in for the resolver. Only the host looks a name up, as it connects."""

from __future__ import annotations

import _socket

from toolcrib_runner import environment
from toolcrib_runner.network.streams import doubt, settle
from toolcrib_runner.unavailable import NetworkFeatureError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

_SERVICES = {"ftp": 21, "ssh": 22, "smtp": 25, "http": 80, "imap": 143, "https": 443}
# The name behind each address that a native tool was given for one of its `tcp` grants.
_granted_names: dict[str, str] = {}


class NoLookupError(NetworkFeatureError, _socket.gaierror):
    def __init__(self) -> None:
        super().__init__("look up a name or an address")


def getaddrinfo(
    host: Any, port: Any, family: int = 0, type: int = 0, proto: int = 0, flags: int = 0
) -> list[tuple[Any, ...]]:
    """Hands a name through in place of its address, for `connect` to pass to the host."""
    name = "127.0.0.1" if host is None else _text(host)
    number = _port(port)
    if not (literal := _family_of(name)):
        if flags & _socket.AI_NUMERICHOST or not name:
            raise _socket.gaierror(_socket.EAI_NONAME, "Name or service not known")
        if _has_listener(name):
            # Native code, such as libpq, is handed this address, and connects to it by itself.
            found = _socket.getaddrinfo(name, number, family, type, proto, flags)
            _granted_names.update((str(entry[4][0]), name) for entry in found)
            return list(found)
        doubt(name, f"{name} was not looked up: getaddrinfo gave the name in place of an address.")
    family = literal or family or _socket.AF_INET
    address = (name, number, 0, 0) if family == _socket.AF_INET6 else (name, number)
    return [(family, type or _socket.SOCK_STREAM, proto or _socket.IPPROTO_TCP, "", address)]


def gethostbyname(host: Any) -> str:
    name = _text(host)
    if name == "localhost":
        return "127.0.0.1"
    if _family_of(name) != _socket.AF_INET:
        raise NoLookupError
    return name


def refuse(*_: object) -> NoReturn:
    raise NoLookupError


def to_connect(host: Any) -> str:
    """Gives the name by which the host knows a grant."""
    name = _text(host)
    settle(name)
    return _granted_names.get(name, name)


def _has_listener(name: str) -> bool:
    return any(grant.rpartition(":")[0] == name.lower() for grant in environment.direct_tcp)


def _text(host: Any) -> str:
    if not isinstance(host, str):
        return str(host, "ascii")
    return host if host.isascii() else host.encode("idna").decode()


def _port(port: Any) -> int:
    if port is None or isinstance(port, int):
        return port or 0
    service = _text(port)
    if service.isdigit():
        return int(service)
    if service not in _SERVICES:
        raise _socket.gaierror(_socket.EAI_SERVICE, f"Give the port of {service} as a number")
    return _SERVICES[service]


def _family_of(name: str) -> int | None:
    for family in (_socket.AF_INET, _socket.AF_INET6):
        try:
            _socket.inet_pton(family, name)
        except OSError:
            continue
        return family
    return None
