import pytest

from threatloom.catalog import Catalog


@pytest.fixture(scope="session")
def builtin(tmp_path_factory):
    return Catalog.load(tmp_path_factory.mktemp("no-updates"))


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A folder for updates, with a cache of its own."""
    monkeypatch.setattr("threatloom.catalog.index.user_cache_path", lambda _: tmp_path / "cache")
    return tmp_path / "updates"
