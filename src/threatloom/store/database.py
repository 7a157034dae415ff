"""Opening a store: identifying it, migrating it, and its two kinds of transaction."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from threatloom.model.errors import StoreError

MIGRATIONS = Path(__file__).with_name("migrations")
VERSION_TABLE = "threatloom_version"
REVISIONS = sorted(file.name[:4] for file in MIGRATIONS.glob("versions/[0-9]*.py"))
WRITER_WAIT_SECONDS = 600
_WRITER_LOCK = int.from_bytes(b"tloom")


class Store:
    """A SQLite file or a PostgreSQL database. Safe to share between threads."""

    def __init__(self, location: str | Path, *, create: bool = False) -> None:
        try:
            url = _url(str(location))
            self._sqlite = url.get_backend_name() == "sqlite"
            shown = url.difference_update_query(["password"]).render_as_string(hide_password=True)
            self.name = str(url.database) if self._sqlite else shown
            if self._sqlite and not create and not Path(self.name).exists():
                raise self._absent()
            self._engine = create_engine(url, max_overflow=-1, pool_pre_ping=not self._sqlite)
        except (ArgumentError, ValueError) as error:
            raise StoreError("the database URL is not valid") from error
        except ImportError as error:
            raise StoreError("PostgreSQL needs `pip install threatloom[postgres]`") from error
        if self._sqlite:
            event.listen(self._engine, "connect", _configure_sqlite)
        try:
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """A consistent snapshot, which neither waits for writers nor holds them up."""
        with self._connect() as db:
            snapshot = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"
            db.exec_driver_sql("BEGIN" if self._sqlite else snapshot)
            yield db

    @contextmanager
    def write(self, *, upgrade: bool = True) -> Iterator[Connection]:
        """All or nothing. Writers take turns, so each merges against all that went before.

        The first write upgrades an older store. Until then its own release can still open it.
        """
        with self._turn() as db:
            if self._known(revision_of(db)) != REVISIONS[-1] and upgrade:
                _upgrade(db)
            yield db

    @contextmanager
    def _turn(self) -> Iterator[Connection]:
        with self._connect() as db:
            lock = f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})"
            db.exec_driver_sql("BEGIN IMMEDIATE" if self._sqlite else lock)
            yield db
            db.commit()

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as db:
                yield db
        except DBAPIError as error:
            if getattr(error.orig, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                raise self._foreign() from error
            raise StoreError(f"{self.name}: {error.orig}".strip()) from error

    def _prepare(self, create: bool) -> None:
        with self.read() as db:
            revision = self._revision(db)
        if revision is None and not create:
            raise self._absent()
        if revision is None:
            self._create()
        elif create and revision != REVISIONS[-1]:
            # A server is quicker for upgrading now, but can still serve what it may not write to.
            with suppress(StoreError), self.write():
                pass

    def _revision(self, db: Connection) -> str | None:
        tables = inspect(db).get_table_names()
        if not tables:
            return None
        if VERSION_TABLE not in tables:
            raise self._foreign()
        return self._known(revision_of(db))

    def _known(self, revision: str) -> str:
        if revision not in REVISIONS:
            raise StoreError(f"{self.name} was written by a newer Threatloom; upgrade to open it")
        return revision

    def _create(self) -> None:
        if self._sqlite:
            with self._connect() as db:
                _enable_wal(db)
        with self._turn() as db:
            _upgrade(db)

    def _absent(self) -> StoreError:
        return StoreError(f"there is no store at {self.name}; `threatloom ingest` makes one")

    def _foreign(self) -> StoreError:
        return StoreError(f"{self.name} is not a Threatloom store; it was left untouched")


def revision_of(db: Connection) -> str:
    return str(db.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}")))


def _upgrade(db: Connection) -> None:
    from alembic import command, config

    settings = config.Config(attributes={"connection": db})
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(settings, "head")


def _url(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=str(Path(location).expanduser()))
    url = make_url(location)
    if url.drivername in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() not in ("sqlite", "postgresql") or not url.database:
        raise StoreError("a store is a file path, or a sqlite:// or postgresql:// database URL")
    return url


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # we issue BEGIN ourselves
    connection.execute(f"PRAGMA busy_timeout = {WRITER_WAIT_SECONDS * 1000}")
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA cache_size = -32768")  # KiB
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA secure_delete = ON")  # a removed report must leave the file


def _enable_wal(db: Connection) -> None:
    """This one statement does not wait for a lock, so two first writers may have to retry."""
    while True:
        try:
            db.exec_driver_sql("PRAGMA journal_mode = WAL")
            return
        except DBAPIError as error:
            if getattr(error.orig, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                raise
