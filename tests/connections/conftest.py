"""Fixtures for the tests of what a tool connects to."""

import pytest
from runtimes.conftest import confinement, install_probe, runtime
from runtimes.tcp_servers import Certificate

__all__ = ["confinement", "install_probe", "runtime"]


@pytest.fixture(scope="session")
def certificate_folder(tmp_path_factory):
    """Holds server.pem, with its key, and authority.pem."""
    return tmp_path_factory.mktemp("certificate")


@pytest.fixture(scope="session")
def certificate(certificate_folder):
    made = Certificate(certificate_folder)
    (certificate_folder / "authority.pem").write_text(made.authority)
    return made
