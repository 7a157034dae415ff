"""The database. `Store` opens transactions; the other modules are queries over a connection."""

from threatloom.store.database import Store
from threatloom.store.scope import Scope

__all__ = ["Scope", "Store"]
