"""Has `urllib` raise `URLError` for a server that was not reached, as it does with real sockets."""

from typing import Any
from urllib.error import URLError

from toolcrib_runner.network.errors import failed_to_connect


def apply(module: Any) -> None:
    original = module.AbstractHTTPHandler.do_open

    def do_open(*args: object, **options: object) -> object:
        try:
            return original(*args, **options)
        except OSError as error:
            if isinstance(error, URLError) or not failed_to_connect(error):
                raise
            raise URLError(error) from error

    module.AbstractHTTPHandler.do_open = do_open
