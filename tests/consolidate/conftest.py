import pytest

from threatloom import Loom


@pytest.fixture(scope="package")
def consolidator():
    return Loom().consolidator


@pytest.fixture
def loom(loom, consolidator):
    """Loading the catalogue and the encoder once, not for each test."""
    loom.consolidator = consolidator
    return loom
