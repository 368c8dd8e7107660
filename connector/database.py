"""Sessions on one Neo4j database, with the driver's errors turned into linkcast's."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import AuthError, ConfigurationError, DriverError, Neo4jError, ServiceUnavailable

from linkcast.connection import Connection
from linkcast.errors import ConfigError, DatabaseError

Driver = neo4j.Driver
Row = neo4j.Record
Result = TypeVar("Result")

# Another client may delete a node under a running query. The driver does not count that as passing.
VANISHED_RETRIES = 8


class _QuietList(list[Any]):
    """The driver formats every parameter for its debug log, even with that off, which takes longer than sending it."""

    def __repr__(self) -> str:
        return f"<{len(self)} values>"


_COPIES: dict[type, Any] = {list: _QuietList, dict: dict}


class Transaction:
    """Runs queries inside one managed transaction."""

    def __init__(self, managed: neo4j.ManagedTransaction) -> None:
        self._managed = managed

    def run(self, query: str, /, **parameters: Any) -> list[Row]:
        copies = {name: _COPIES[type(value)](value) for name, value in parameters.items() if type(value) in _COPIES}
        try:
            return list(self._managed.run(query, parameters | copies))
        finally:
            # The driver keeps the parameters in a reference cycle, where a long run's would pile up to gigabytes.
            for copy in copies.values():
                copy.clear()


class Database:
    """Safe to share between threads: every call has a session of its own, and sees all earlier writes."""

    def __init__(self, driver: Driver, name: str | None = None, connection: Connection | None = None) -> None:
        self.driver = driver
        self.name = name
        self.connection = connection  # None for a caller's own driver, which is theirs to close.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()

    @classmethod
    def connect(cls, connection: Connection, bookmarks: frozenset[str] = frozenset()) -> Self:
        """With another's `bookmarks`, a cluster's replica answers only once it has that one's writes."""
        if "@" in connection.uri:
            raise ConfigError("NEO4J_URI holds a user name or password. Use NEO4J_USERNAME and NEO4J_PASSWORD.")
        if not connection.uri.startswith(("neo4j", "bolt")):
            raise ConfigError("NEO4J_URI should look like neo4j://host:7687 or bolt://host:7687.")
        password = connection.password
        try:
            driver = neo4j.GraphDatabase.driver(
                connection.uri,
                auth=(connection.username, password.get_secret_value()) if password else None,
                connection_timeout=10,
                liveness_check_timeout=30,
                telemetry_disabled=True,
            )
        except (ConfigurationError, ValueError) as error:
            raise ConfigError(f"NEO4J_URI should look like neo4j://host:7687. {error}") from error
        database = cls(driver, connection.database, connection)
        database._bookmarks.update_bookmarks((), bookmarks)
        try:
            with database._own_errors():
                driver.verify_connectivity()
        except DatabaseError:
            driver.close()
            raise
        return database

    def read(self, query: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda transaction: transaction.run(query, **parameters), writes=False)

    def write(self, query: str, /, **parameters: Any) -> list[Row]:
        return self.transact(lambda transaction: transaction.run(query, **parameters))

    def transact(
        self, work: Callable[[Transaction], Result], writes: bool = True, timeout: float | None = None
    ) -> Result:
        """Do `work` in one transaction. After a passing fault it is called again, so it must be repeatable."""
        unit = neo4j.unit_of_work(timeout=timeout)(lambda managed: work(Transaction(managed)))
        with self._session() as session:
            execute = session.execute_write if writes else session.execute_read
            for _ in range(VANISHED_RETRIES):
                try:
                    return execute(unit)
                except Neo4jError as error:
                    if error.code != "Neo.ClientError.Statement.EntityNotFound":
                        raise
            return execute(unit)

    def bookmarks(self) -> frozenset[str]:
        return frozenset(self._bookmarks.get_bookmarks())

    def close(self) -> None:
        if self.connection:
            self.driver.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _session(self) -> Iterator[neo4j.Session]:
        # Notifications are off because id() is deprecated, yet five times as fast to read as elementId().
        with (
            self._own_errors(),
            self.driver.session(
                database=self.name, bookmark_manager=self._bookmarks, notifications_min_severity="OFF"
            ) as session,
        ):
            yield session

    @contextmanager
    def _own_errors(self) -> Iterator[None]:
        server = f"Neo4j at {urlsplit(self.connection.uri).netloc}" if self.connection else "Neo4j"
        try:
            yield
        except AuthError as error:
            raise DatabaseError(f"{server} refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD.") from error
        except (ServiceUnavailable, OSError) as error:
            cause = str(error).partition("\n")[0].rstrip(":")
            raise DatabaseError(f"Cannot reach {server}. Is it running, and NEO4J_URI right? ({cause})") from error
        except Neo4jError as error:
            raise DatabaseError(f"{server} refused a query: {error.message}") from error
        except DriverError as error:
            raise DatabaseError(f"The connection to {server} failed: {error}") from error
