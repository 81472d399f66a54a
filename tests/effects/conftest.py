"""Fixtures for the tests of effects."""

import pytest
from runtimes.conftest import confinement  # noqa: F401


@pytest.fixture(params=["python", "native-python"])
def in_runtime(request):
    """Puts a Python tool's spec in the sandbox, and then in the native runtime."""
    if request.param == "python":
        return lambda spec: spec
    request.getfixturevalue("confinement")
    return lambda spec: (
        spec
        | {"implementation": request.param, "permissions": spec["permissions"] | {"native": True}}
    )
