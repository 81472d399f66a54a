"""A connection that the host holds, and waiting for several of them."""

from __future__ import annotations

import _thread
import atexit
import time
from binascii import a2b_base64, b2a_base64

from toolcrib import _host
from toolcrib._errors import ToolError
from toolcrib_runner import placeholders
from toolcrib_runner.network.errors import SSL_ERROR_SSL, SSLError, translate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# The host answers one request at a time, so a wait is cut this short if anything else may happen.
SLICE_S = 0.01
_CHUNK = 256 * 1024
_ALWAYS_VERIFIED = (
    "On a `net` grant the host verifies the server with the system's roots, whatever the tool's "
    "own settings say. Add the certificate authority to the system, or use `tcp`."
)

# The streams that any thread is waiting for. One thread's poll moves them all along.
_awaited: list[Stream] = []
# What was begun and never finished, and so may have been taken for an answer.
_doubts: dict[object, str] = {}


class Stream:
    def __init__(self, host: str, port: int, timeout: float | None) -> None:
        self.address = host, port
        self.received = bytearray()
        self.ended = False
        self._error: ToolError | None = None
        self._own_trust = False
        opened = self._ask("socket_open", host=host, port=port, timeout_s=timeout)
        self.id: int = opened["id"]
        self.http: bool = opened["http"]
        # The host has nothing to say on an HTTP stream until it is sent a request.
        self.idle = self.http
        if self.http:
            doubt(
                self,
                f"Nothing was sent to {host}:{port}, so no connection was made: `net` connects "
                f'only for an HTTP request. To test the port, use `tcp: ["{host}:{port}"]`.',
            )

    @property
    def readable(self) -> bool:
        return bool(self.received or self.ended or self._error)

    def send(self, data: memoryview) -> None:
        if not self.http:
            placeholders.check_sent(data)
        if self.idle and data:
            self.idle = False
            settle(self)
        for start in range(0, len(data), _CHUNK):
            encoded = b2a_base64(data[start : start + _CHUNK], newline=False).decode()
            self._ask("socket_send", id=self.id, data=encoded)

    def fill(self, timeout: float | None) -> bool:
        """Waits for more than is in `received`, or for the end. False if neither came in time."""
        before = len(self.received)
        for wait in slices(timeout, threaded()):
            if not (self.ended or self._error):
                if threaded() and not self.idle:
                    poll([self], wait)
                else:
                    self.fetch(wait)
            if self.ended or len(self.received) > before:
                return True
            if self._error is not None:
                raise self._translated(self._error) from self._error
        return False

    def fetch(self, timeout: float | None) -> None:
        """Takes what the host has. An error is kept for whoever reads next."""
        try:
            data = _host.ask("socket_receive", id=self.id, max=_CHUNK, timeout_s=timeout)
        except ToolError as error:
            self._error = error
            settle(self)
            return
        if data == "":
            self.ended = True
        elif data is not None:
            self.received += a2b_base64(data)

    def start_tls(
        self, server_name: str | None, verify: bool, ca: str | None, timeout: float | None
    ) -> tuple[str | None, bytes | None]:
        """Gives the protocol's version and the server's certificate, as far as they are known."""
        if self.received:
            # It would pass for something that the verified server had said.
            raise SSLError(SSL_ERROR_SSL, "The server sent data before the TLS handshake.")
        self._own_trust = self.http and (not verify or ca is not None)
        session = self._ask(
            "socket_tls",
            id=self.id,
            server_name=server_name or self.address[0],
            verify=verify,
            ca=None if self.http else ca,
            timeout_s=timeout,
        )
        certificate = session["certificate"]
        return session["version"], a2b_base64(certificate) if certificate else None

    def shutdown(self) -> None:
        self._ask("socket_shutdown", id=self.id)

    def close(self) -> None:
        self.ended = True
        self._ask("socket_close", id=self.id)

    def _ask(self, op: str, **fields: object) -> Any:
        try:
            return _host.ask(op, **fields)
        except ToolError as error:
            settle(self)
            raise self._translated(error) from error

    def _translated(self, error: ToolError) -> OSError:
        if error.code == "TLS_ERROR" and self._own_trust:
            error.suggestion = _ALWAYS_VERIFIED
        return translate(error)


def poll(streams: list[Stream], timeout: float | None) -> None:
    """Waits until one of `streams` has something new, and fetches it."""
    asked = [stream for stream in streams if not stream.idle]
    if not asked:
        if timeout is None:
            # Nothing can ever come, and the host's error says why.
            streams[0].fetch(None)
        elif timeout:
            _host.ask("sleep", seconds=timeout)
        return
    _awaited.extend(asked)
    try:
        ids = {stream.id for stream in tuple(_awaited) if not stream.ended}
        ready = _host.ask("socket_poll", ids=list(ids), timeout_s=timeout)
    except ToolError as error:
        raise translate(error) from error
    finally:
        for stream in asked:
            _awaited.remove(stream)
    for stream in asked:
        if stream.id in ready:
            stream.fetch(0)
    if ready and not any(stream.id in ready for stream in asked):
        # Another thread's stream ended the wait early, and this one still owes its slice.
        time.sleep(timeout or 0)


def threaded() -> bool:
    return _thread._count() > 0


def slices(timeout: float | None, short: bool) -> Iterator[float | None]:
    """Yields waits that add up to `timeout`.

    They are counted and not timed, since the host's clock stands still while a person is asked.
    """
    if not short:
        yield timeout
        return
    while timeout is None or timeout > SLICE_S:
        yield SLICE_S
        # Gives a thread that is waiting to ask the host its turn.
        time.sleep(0.0001)
        if timeout is not None:
            timeout -= SLICE_S
    yield timeout


def doubt(subject: object, warning: str) -> None:
    """Adds `warning` to the call's result, unless `subject` is settled before the call ends."""
    atexit.unregister(_report_doubts)
    atexit.register(_report_doubts)
    _doubts[subject] = warning


def settle(subject: object) -> None:
    _doubts.pop(subject, None)


def _report_doubts() -> None:
    for warning in dict.fromkeys(_doubts.values()):
        _host.ask("warn", message=warning)
