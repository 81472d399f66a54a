"""What stands in for the kernel's side of an Internet socket. The methods are `socket`'s own."""

from __future__ import annotations

import _socket
import errno
from itertools import count

from toolcrib_runner.network import names
from toolcrib_runner.network.errors import os_error
from toolcrib_runner.network.streams import Stream
from toolcrib_runner.unavailable import NetworkFeatureError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, NoReturn

# Far above any real descriptor, so that a system call which is handed one fails.
_descriptors = count(1 << 24)
by_descriptor: dict[int, Endpoint] = {}

# A TLS object that works on buffers knows no socket. It writes a token in place of its greeting,
# and the socket that is asked to send the token calls it back.
handshakes: dict[bytes, Callable[[Stream], None]] = {}

_DONT_WAIT = getattr(_socket, "MSG_DONTWAIT", 0)


class Endpoint:
    def __init__(self, family: int, proto: int) -> None:
        self.family = family
        self.proto = proto
        self.stream: Stream | None = None
        self._descriptor = next(_descriptors)
        self._timeout = _socket.getdefaulttimeout()
        self._options: dict[tuple[int, int], Any] = {
            (_socket.SOL_SOCKET, _socket.SO_TYPE): _socket.SOCK_STREAM
        }
        self._sending = True
        by_descriptor[self._descriptor] = self

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        by_descriptor.pop(self._descriptor, None)
        stream, self.stream, self._descriptor = self.stream, None, -1
        if stream is not None:
            stream.close()

    def connected(self) -> Stream:
        if self.stream is None:
            raise os_error(errno.EBADF if self._descriptor < 0 else errno.ENOTCONN)
        return self.stream

    def connect(self, address: tuple[Any, ...]) -> None:
        if not isinstance(address, tuple) or len(address) < 2:
            raise TypeError("connect(): the address must be a tuple of a host and a port")
        if not 0 <= address[1] <= 65535:
            raise OverflowError("connect(): port must be 0-65535.")
        if self.stream is not None or self._descriptor < 0:
            raise os_error(errno.EISCONN if self.stream else errno.EBADF)
        self.stream = Stream(names.to_connect(address[0]), address[1], self._timeout or None)

    def connect_ex(self, address: tuple[Any, ...]) -> int:
        try:
            self.connect(address)
        except (PermissionError, _socket.gaierror):
            # As a number, a refusal would read as a closed port.
            raise
        except OSError as error:
            return error.errno or errno.EAGAIN
        return 0

    def shutdown(self, how: int) -> None:
        stream = self.connected()
        if how != _socket.SHUT_WR:
            stream.ended = True
        if how != _socket.SHUT_RD and self._sending:
            self._sending = False
            stream.shutdown()

    def send(self, data: Any, flags: int = 0) -> int:
        view = memoryview(data).cast("B")
        stream = self.connected()
        if not self._sending:
            raise os_error(errno.EPIPE)
        if flags & getattr(_socket, "MSG_OOB", 0):
            raise NetworkFeatureError("send urgent data")
        for token in tuple(handshakes):
            if view[-len(token) :] == token:
                stream.send(view[: -len(token)])
                handshakes.pop(token)(stream)
                return len(view)
        stream.send(view)
        return len(view)

    def sendall(self, data: Any, flags: int = 0) -> None:
        self.send(data, flags)

    def sendto(self, data: Any, *flags_and_address: Any) -> int:
        return self.send(data, *flags_and_address[:-1])

    def sendmsg(self, buffers: Iterable[Any], ancdata: Any = (), flags: int = 0, *_: Any) -> int:
        return self.send(b"".join(buffers), flags)

    def recv(self, size: int, flags: int = 0) -> bytes:
        if size < 0:
            raise ValueError("negative buffersize in recv")
        stream = self.connected()
        timeout = 0.0 if flags & _DONT_WAIT else self._timeout
        needed = size if flags & _socket.MSG_WAITALL else min(size, 1)
        while len(stream.received) < needed and not stream.ended:
            if stream.fill(timeout):
                continue
            if stream.received:
                break
            raise os_error(errno.EAGAIN) if timeout == 0 else TimeoutError("timed out")
        data = bytes(stream.received[:size])
        if not flags & _socket.MSG_PEEK:
            del stream.received[:size]
        return data

    def recv_into(self, buffer: Any, nbytes: int = 0, flags: int = 0) -> int:
        view = memoryview(buffer).cast("B")
        if nbytes > len(view):
            raise ValueError("buffer too small for requested bytes")
        data = self.recv(nbytes or len(view), flags)
        view[: len(data)] = data
        return len(data)

    def recvfrom(self, size: int, flags: int = 0) -> tuple[bytes, None]:
        return self.recv(size, flags), None

    def recvfrom_into(self, buffer: Any, nbytes: int = 0, flags: int = 0) -> tuple[int, None]:
        return self.recv_into(buffer, nbytes, flags), None

    def getpeername(self) -> tuple[Any, ...]:
        return self._address(*self.connected().address)

    def getsockname(self) -> tuple[Any, ...]:
        return self._address("::" if self.family == _socket.AF_INET6 else "0.0.0.0", 0)

    def _address(self, host: str, port: int) -> tuple[Any, ...]:
        return (host, port, 0, 0) if self.family == _socket.AF_INET6 else (host, port)

    def settimeout(self, timeout: float | None) -> None:
        if timeout is not None and timeout < 0:
            raise ValueError("Timeout value out of range")
        self._timeout = None if timeout is None else float(timeout)

    def gettimeout(self) -> float | None:
        return self._timeout

    def setblocking(self, blocking: bool) -> None:
        self._timeout = None if blocking else 0.0

    def getblocking(self) -> bool:
        return self._timeout != 0

    def setsockopt(self, level: int, option: int, value: Any, length: int = 0) -> None:
        """Options tune a connection, which is the host's to tune. They are only remembered."""
        self._options[level, option] = value

    def getsockopt(self, level: int, option: int, length: int = 0) -> Any:
        return self._options.get((level, option), bytes(length) if length else 0)

    def bind(self, *_: object) -> NoReturn:
        raise NetworkFeatureError("listen for connections or choose its own address")

    listen = accept = bind

    def dup(self) -> NoReturn:
        raise NetworkFeatureError("duplicate a socket")
