"""Fixtures for the tests that imports made ahead of a call change nothing that the call sees."""

import pytest
from harness.crib import Crib
from harness.loopback import Server
from runtimes.conftest import confinement
from speed.importers import Importers
from speed.index import Index

__all__ = ["confinement"]


@pytest.fixture(scope="module")
def index():
    with Server() as server:
        yield Index(server)


@pytest.fixture(scope="module", params=["python", "native-python"])
def tools(request, index, tmp_path_factory):
    if request.param == "native-python":
        request.getfixturevalue("confinement")
    crib = Crib(tmp_path_factory.mktemp("importers"))
    index.use_in(crib)
    yield Importers(crib, request.param)
    crib.close()
