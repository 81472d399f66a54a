"""Has httpx raise `ConnectError` for a server that was not reached, as with real sockets."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from toolcrib_runner.network.errors import failed_to_connect


def apply(module: Any) -> None:
    original = module.map_exceptions

    @contextmanager
    def map_exceptions(map: dict[type, type]) -> Iterator[None]:
        with original(map):
            try:
                yield
            except Exception as error:
                if module.ReadError in map.values() and failed_to_connect(error):
                    raise module.ConnectError(error if str(error) else error.__cause__) from error
                raise

    module.map_exceptions = map_exceptions
