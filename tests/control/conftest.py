"""Fixtures for the tests of what a person controls after approval."""

import shutil

import pytest
from control.calls import Pause
from control.scripts import RUNTIMES, scripted
from harness.crib import Crib
from runtimes.conftest import confinement

__all__ = ["confinement"]


@pytest.fixture(scope="session")
def stocked_home(tmp_path_factory):
    crib = Crib(tmp_path_factory.mktemp("stocked"))
    for runtime in RUNTIMES:
        crib.install(scripted(runtime, limits={"timeout_s": 200}))
    return crib.home


@pytest.fixture
def crib(crib, stocked_home):
    """A library of its own, with each runtime's scripted tool live."""
    shutil.copytree(stocked_home, crib.home, dirs_exist_ok=True)
    return crib


@pytest.fixture(params=RUNTIMES)
def runtime(request):
    if request.param == "native":
        request.getfixturevalue("confinement")
    return request.param


@pytest.fixture
def pause(server):
    pause = Pause(server)
    yield pause
    pause.release()
