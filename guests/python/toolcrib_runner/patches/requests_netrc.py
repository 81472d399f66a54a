"""Stops the `requests` package from looking for `~/.netrc` before each request.

The host would report that as the tool reaching for credentials. A tool that wants the file names
it in `NETRC` or opens it, and is reported.
"""

import os
from typing import Any


def apply(sessions: Any) -> None:
    look_up = sessions.get_netrc_auth

    def get_netrc_auth(url: str, raise_errors: bool = False) -> Any:
        return look_up(url, raise_errors) if "NETRC" in os.environ else None

    sessions.get_netrc_auth = get_netrc_auth
