"""Fixtures for the protocol's tests."""

import subprocess

import pytest
from protocol.provider import running_provider


@pytest.fixture
def start():
    """Starts a program that is not Toolcrib, and ends it with the test."""
    started = []

    def start(*words, **options):
        started.append(subprocess.Popen([*map(str, words)], **options))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture(scope="session")
def shared_provider():
    with running_provider() as provider:
        yield provider


@pytest.fixture
def provider(shared_provider):
    """A real authorization server."""
    shared_provider.reset()
    return shared_provider
