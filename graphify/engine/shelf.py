"""Where linking reads facts from: the store, or a copy in memory that a forked process can use."""

from collections.abc import Callable, Iterable

from graphify.model.extracted import decode_facts
from graphify.model.facts import Facts
from graphify.store.database import Store
from graphify.store.derived import DerivedTables, StoredTable


class Shelf:
    def __init__(self, store: Store, demand: Callable[[str], None]) -> None:
        """`demand` puts the facts of a file that is read only on demand into the store."""
        self._store = store
        self._demand = demand

    def facts(self, path: str) -> Facts | None:
        return self._store.facts(path)

    def interface(self, path: str, on_demand: bool) -> bytes | None:
        if on_demand:
            self._demand(path)
        return self._store.blob("interfaces", path)

    def declarers(self, key: str) -> tuple[str, ...]:
        return tuple(self._store.declarers(key))

    def table(self, table_id: int) -> StoredTable | None:
        return DerivedTables(self._store).get(table_id)


class HeldShelf(Shelf):
    """A database connection must not be used across a fork."""

    def __init__(self, store: Store, linking: Iterable[str]) -> None:
        # Has the parent read a file that is read only on demand, and gives its interface.
        self.ask: Callable[[str], bytes | None]
        self._facts = {path: store.blob("facts", path) for path in linking}
        self._interfaces = store.blobs_by_path("interfaces")
        self._declarers = store.all_declarers()
        self._tables = {table.id: table for table in DerivedTables(store).all()}

    def facts(self, path: str) -> Facts | None:
        data = self._facts[path]
        return decode_facts(data) if data else None

    def interface(self, path: str, on_demand: bool) -> bytes | None:
        if on_demand and path not in self._interfaces:
            return self.ask(path)
        return self._interfaces.get(path)

    def declarers(self, key: str) -> tuple[str, ...]:
        return tuple(self._declarers.get(key, ()))

    def table(self, table_id: int) -> StoredTable | None:
        return self._tables.get(table_id)
