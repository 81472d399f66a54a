"""Lets a native tool open a database whose path starts with `~/` or `$PROJECT/`."""

from typing import Any

from toolcrib_runner.prefixes import expand
from toolcrib_runner.replacement import replace


def apply(module: Any) -> None:
    original = module.connect

    def connect(database: Any, *args: Any, **options: Any) -> Any:
        if isinstance(database, str) and database.startswith("file:"):
            database = "file:" + expand(database.removeprefix("file:"))
        return original(expand(database), *args, **options)

    replace(module, "connect", connect)
