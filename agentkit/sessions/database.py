"""Open SQLite or PostgreSQL, bring its tables up to date, and give out transactions."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from threading import RLock
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url, text

from agentkit.host.keys import hide_keys, remember_key
from agentkit.sessions.errors import StoreError
from agentkit.settings import Settings

ADVICE = "Check AGENTKIT_DATABASE_URL."
MIGRATION_LOCK = 20_270_101  # any number that PostgreSQL's other users are unlikely to choose
_ONE_MIGRATION_AT_A_TIME = RLock()  # Alembic keeps its state in a module


class Database:
    def __init__(self, url: str | Path | None = None) -> None:
        self.url = _parse_url(url)
        self._is_sqlite = self.url.get_backend_name() == "sqlite"
        # SQLite has one writer, and threads that queue here do not have to poll for their turn.
        self._writer: AbstractContextManager[Any] = RLock() if self._is_sqlite else nullcontext()
        try:
            self._engine = (
                _sqlite_engine(self.url) if self._is_sqlite else _postgresql_engine(self.url)
            )
            self._migrate()
        except StoreError:
            raise
        except OSError as error:
            problem = f"The database {self.url.database} cannot be written ({error.strerror})"
            raise StoreError(f"{problem}: set AGENTKIT_DATABASE_URL to a file elsewhere.") from None

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except (exc.DBAPIError, exc.TimeoutError) as error:
            cause = hide_keys(str(getattr(error, "orig", error)).strip().splitlines()[0])
            raise StoreError(f"The database cannot be used ({cause}). {ADVICE}") from None

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._writer, self.reading() as connection:
            if self._is_sqlite:  # or two that read and then write would overwrite one another
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        from alembic import command, config, util

        settings = config.Config()
        folder = str(Path(__file__).with_name("migrations"))
        settings.set_main_option("script_location", folder.replace("%", "%%"))
        # Two processes that both find a new file would both try to switch its journal.
        first_use = FileLock(f"{self.url.database}.lock") if self._is_sqlite else nullcontext()
        with _ONE_MIGRATION_AT_A_TIME, first_use, self.writing() as connection:
            if not self._is_sqlite:
                connection.execute(text(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})"))
            settings.attributes["connection"] = connection
            try:
                command.upgrade(settings, "head")
            except util.CommandError:
                problem = "A newer agentkit, or another program, made this database."
                raise StoreError(f"{problem} Update agentkit. {ADVICE}") from None


def _parse_url(given: str | Path | None) -> URL:
    settings = Settings()
    given = given or settings.get("AGENTKIT_DATABASE_URL") or settings.home / "sessions.db"
    if isinstance(given, Path) or "://" not in given:
        return URL.create("sqlite", database=str(Path(given).expanduser().resolve()))
    try:
        url = make_url(given)
    except (exc.ArgumentError, ValueError):
        raise StoreError(f"That is not the address of a database. {ADVICE}") from None
    remember_key(url.password or "")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise StoreError(f"Sessions need a SQLite file or PostgreSQL. {ADVICE}")
    return _parse_url(Path(url.database or ""))


def _sqlite_engine(url: URL) -> Engine:
    Path(url.database or "").parent.mkdir(parents=True, exist_ok=True)
    engine = create_engine(url, connect_args={"timeout": 30}, max_overflow=20)

    @event.listens_for(engine, "connect")
    def set_up(connection: Any, _: Any) -> None:
        connection.isolation_level = None  # `writing` begins its own transactions
        connection.execute("PRAGMA journal_mode = WAL")  # readers never wait for the writer
        connection.execute("PRAGMA foreign_keys = ON")

    return engine


def _postgresql_engine(url: URL) -> Engine:
    try:
        return create_engine(url, pool_pre_ping=True, connect_args={"connect_timeout": 5})
    except ImportError:
        raise StoreError(
            "PostgreSQL is an extra: use `uv run --extra postgres agentkit`."
        ) from None
