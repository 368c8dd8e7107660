"""Only one run of a job writes at a time, across processes and machines."""

import os
import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Self

from linkcast.connector.database import Database, Result, Transaction
from linkcast.cypher import render
from linkcast.errors import DatabaseError, LeaseError, LinkcastError


class Lease:
    """Held inside `with`, and renewed from a thread. It runs out by itself when its holder dies or hangs."""

    def __init__(self, database: Database, name: str, length: timedelta) -> None:
        self._database, self.name, self._seconds = database, name, length.total_seconds()
        self.holder = f"{socket.gethostname()}:{os.getpid()}:{secrets.token_hex(4)}"
        self.predecessor: str | None = None  # The last holder before this one, however its run ended.
        self._released = threading.Event()

    def __enter__(self) -> Self:
        parameters = {"name": self.name, "holder": self.holder, "milliseconds": int(self._seconds * 1000)}
        found = self._database.transact(
            lambda tx: tx.run(render("take_lease"), **parameters), timeout=2 * self._seconds + 10
        )[0]
        if found["holder"] != self.holder:
            holder = f" ({found['holder']}, for {found['seconds']} s more unless renewed)" if found["holder"] else ""
            raise LeaseError(f"Another run of the job {self.name!r} holds the lease{holder}.")
        self.predecessor = found["predecessor"]
        threading.Thread(target=self._keep_alive, name="linkcast-lease", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._released.set()
        with suppress(DatabaseError):  # It then runs out by itself.
            self._database.transact(lambda transaction: self._renew(transaction, 0))

    def transact(self, work: Callable[[Transaction], Result]) -> Result:
        """Do `work` in a transaction that commits only if the lease is still this holder's."""

        def fenced(transaction: Transaction) -> Result:
            if not self._renew(transaction, self._seconds):
                raise LeaseError(f"Another run took over the job {self.name!r}, so this one writes no more.")
            return work(transaction)

        # The server ends a transaction that outlasts the lease, so a frozen holder cannot keep its locks.
        return self._database.transact(fenced, timeout=self._seconds)

    def _renew(self, transaction: Transaction, seconds: float) -> bool:
        parameters = {"name": self.name, "holder": self.holder, "milliseconds": int(seconds * 1000)}
        return transaction.run(render("renew_lease"), **parameters)[0]["renewed"]

    def _keep_alive(self) -> None:
        while not self._released.wait(self._seconds / 4):
            with suppress(LinkcastError):  # The next write finds out, and says so.
                self.transact(lambda _transaction: None)
