"""What is known before any report is read: ATT&CK, names and their aliases, places, sectors."""

from threatloom.catalog.catalog import Catalog, NameMatch
from threatloom.catalog.entries import Known, SourceInfo, TechniqueInfo, name_key

__all__ = ["Catalog", "Known", "NameMatch", "SourceInfo", "TechniqueInfo", "name_key"]
