"""Fixtures for the tests of what holds with default settings."""

from runtimes.conftest import confinement, runtime

__all__ = ["confinement", "runtime"]
