"""Keeps the package `tzdata` out of an unknown zone's traceback. The sandbox has every zone."""

from typing import Any


def apply(module: Any) -> None:
    original = module.load_tzdata

    def load_tzdata(key: str) -> object:
        try:
            return original(key)
        except module.ZoneInfoNotFoundError as error:
            raise error from None

    module.load_tzdata = load_tzdata
