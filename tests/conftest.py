"""Shared fixtures. With TEST_POSTGRES_URL set, every test of a `db` also runs on PostgreSQL."""

import os
import uuid
from typing import NamedTuple

import pytest
from sqlalchemy import create_engine, make_url

from threatloom import Loom
from threatloom.cli import main

POSTGRES = os.environ.get("TEST_POSTGRES_URL")


@pytest.fixture(autouse=True)
def _no_user_settings(monkeypatch, tmp_path):
    monkeypatch.setenv("THREATLOOM_CATALOG_DIR", str(tmp_path / "updates"))
    monkeypatch.delenv("COLUMNS", raising=False)
    monkeypatch.setenv("THREATLOOM_AUDIT_MODELS", str(tmp_path))
    for name in ("DB", "ENGINE", "JOBS", "MODEL", "SCHEDULER"):
        monkeypatch.delenv(f"THREATLOOM_{name}", raising=False)


@pytest.fixture(params=["sqlite", "postgresql"] if POSTGRES else ["sqlite"])
def db(request, tmp_path):
    """Where a store can be made."""
    if request.param == "sqlite":
        yield str(tmp_path / "store.db")
        return
    url, name = make_url(POSTGRES), f"test_{uuid.uuid4().hex}"
    server = create_engine(url.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT")
    with server.connect() as admin:
        admin.exec_driver_sql(f"CREATE DATABASE {name}")
        yield url.set(database=name).render_as_string(hide_password=False)
        admin.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    server.dispose()


@pytest.fixture
def loom(db):
    with Loom(db) as opened:
        yield opened


class Run(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(capsys):
    """The command line, in this process."""

    def run(*args):
        with pytest.raises(SystemExit) as exit:
            main(list(map(str, args)))
        return Run(exit.value.code, *capsys.readouterr())

    return run
