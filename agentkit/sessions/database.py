"""A SQLite or PostgreSQL database whose tables are up to date, and its transactions."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from threading import RLock
from typing import Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, exc, make_url, text

from agentkit.core import Phrase
from agentkit.host.browser import IN_BROWSER
from agentkit.host.keys import hide_keys, remember_key
from agentkit.sessions.errors import StoreError
from agentkit.settings import Settings

MIGRATION_LOCK = 20_270_101  # any number that PostgreSQL's other users are unlikely to choose
_ONE_MIGRATION_AT_A_TIME = RLock()  # Alembic keeps its state in a module


class Database:
    def __init__(self, url: str | Path | None = None) -> None:
        self.url = _parse_url(url)
        # This is called with a session's id after the session has changed.
        self.on_change: Callable[[str], None] = lambda session_id: None
        self._is_sqlite = self.url.get_backend_name() == "sqlite"
        # SQLite allows one writer at a time. Threads that wait on this lock need not poll for it.
        self._write_lock: AbstractContextManager[Any] = (
            RLock() if self._is_sqlite else nullcontext()
        )
        create = _sqlite_engine if self._is_sqlite else _postgresql_engine
        try:
            self._engine = create(self.url)
            self._migrate()
        except StoreError:
            raise
        except OSError as error:
            message = Phrase(
                "The database {path} cannot be written ({cause}). "
                "Set AGENTKIT_DATABASE_URL to a file in another folder.",
                path=self.url.database,
                cause=error.strerror,
            )
            raise StoreError(message) from None

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except (exc.DBAPIError, exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", error)).strip().splitlines()[0]
            message = Phrase(
                "The database cannot be used ({cause}). Check AGENTKIT_DATABASE_URL.",
                cause=hide_keys(cause),
            )
            raise StoreError(message) from None

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Open a transaction, which is committed if the `with` block raises nothing."""
        with self._write_lock, self.reading() as connection:
            if self._is_sqlite:
                # Otherwise two processes that read and then write could overwrite each other.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        if IN_BROWSER:  # Alembic would ask for a terminal's width, and fail, if it found termios
            sys.modules["termios"] = None  # type: ignore[assignment]
        from alembic import command, config, util

        settings = config.Config()
        folder = str(Path(__file__).with_name("migrations"))
        settings.set_main_option("script_location", folder.replace("%", "%%"))
        with _ONE_MIGRATION_AT_A_TIME, self._file_lock(), self.writing() as connection:
            if not self._is_sqlite:
                connection.execute(text(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})"))
            settings.attributes["connection"] = connection
            try:
                command.upgrade(settings, "head")
            except util.CommandError:
                message = Phrase(
                    "This database was made by a newer agentkit or by another program. "
                    "Update agentkit, or check AGENTKIT_DATABASE_URL."
                )
                raise StoreError(message) from None

    def _file_lock(self) -> AbstractContextManager[Any]:
        """Keep two processes that both find a new file from both switching its journal mode."""
        if IN_BROWSER or not self._is_sqlite:
            return nullcontext()
        from filelock import FileLock

        return FileLock(f"{self.url.database}.lock")


def _parse_url(address: str | Path | None) -> URL:
    settings = Settings()
    address = address or settings.get("AGENTKIT_DATABASE_URL") or settings.home / "sessions.db"
    if isinstance(address, Path) or "://" not in address:
        return _sqlite_url(address)
    try:
        url = make_url(address)
    except (exc.ArgumentError, ValueError):
        message = Phrase("The database's address cannot be read. Check AGENTKIT_DATABASE_URL.")
        raise StoreError(message) from None
    remember_key(url.password or "")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database and url.database != ":memory:":
        return _sqlite_url(url.database)
    raise StoreError(
        Phrase("Sessions need a SQLite file or PostgreSQL. Check AGENTKIT_DATABASE_URL.")
    )


def _sqlite_url(path: str | Path) -> URL:
    return URL.create("sqlite", database=str(Path(path).expanduser().resolve()))


def _sqlite_engine(url: URL) -> Engine:
    Path(url.database or "").parent.mkdir(parents=True, exist_ok=True)
    if IN_BROWSER:
        # Between two cells, the site stores the file, or replaces it with another tab's version.
        # So the database must be whole in one file, and no connection may stay open.
        engine = create_engine(url, poolclass=NullPool)
        journal_mode = "DELETE"
    else:
        engine = create_engine(url, connect_args={"timeout": 30}, max_overflow=20)
        journal_mode = "WAL"  # readers never wait for the writer

    @event.listens_for(engine, "connect")
    def set_up(connection: Any, _: Any) -> None:
        connection.isolation_level = None  # `writing` begins its own transactions
        connection.execute(f"PRAGMA journal_mode = {journal_mode}")
        connection.execute("PRAGMA foreign_keys = ON")

    return engine


def _postgresql_engine(url: URL) -> Engine:
    try:
        return create_engine(url, pool_pre_ping=True, connect_args={"connect_timeout": 5})
    except ImportError:
        message = Phrase("PostgreSQL is an optional extra. Use `uv run --extra postgres agentkit`.")
        raise StoreError(message) from None
