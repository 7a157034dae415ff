"""The Python API: the one place that wires stages, engine and store."""

from threatloom.loom.auditing import Auditing
from threatloom.loom.batches import Batches
from threatloom.loom.browsing import Browsing
from threatloom.loom.catalogs import Catalogs
from threatloom.loom.checking import Checking
from threatloom.loom.exchange import Exchange
from threatloom.loom.grading import Grading
from threatloom.loom.intake import Overrides
from threatloom.loom.review import Review
from threatloom.loom.uploads import Uploads
from threatloom.store import Scope

__all__ = ["Loom", "Overrides", "Scope"]


class Loom(Auditing, Batches, Checking, Uploads, Browsing, Exchange, Grading, Review, Catalogs):
    """A store of reports and the engine that reads them. Each command is one call of this.

    with Loom("intel.db") as loom:
        loom.ingest(["reports/"])
        loom.show("Cozy Bear")
    """
