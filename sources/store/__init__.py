"""Store what sources gave: one candidate for each thing, and every citation of it."""

from sources.store.citations import Citation, cite
from sources.store.writing import Stored, add_item, store

__all__ = ["Citation", "Stored", "add_item", "cite", "store"]
