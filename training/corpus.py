"""The texts of the training reports. Label offsets count characters of these texts."""

import gzip
import json
import re
import zlib
from pathlib import Path

from training.attack import load_attack

_MARKDOWN_LINK = re.compile(r"!?\[((?:[^\[\]\n]|\[[^\[\]\n]*\])*)\]\([^)\n]*\)")
_MARKDOWN_MARK = re.compile(r"\*{1,3}|^[#>\s]*[#>] ?|\\(?=[_*])", re.MULTILINE)
LABELS = Path(__file__).parent / "labels"
WRITTEN = Path(__file__).parent / "written"


def plain(markdown: str) -> str:
    return _MARKDOWN_MARK.sub("", _MARKDOWN_LINK.sub(r"\1", markdown)).replace("\xa0", " ")


def tram_reports(data: Path) -> dict[str, dict]:
    reports = json.loads((data / "tram2/train_split.json").read_text())
    return {f"tram2/{number:03}": report for number, report in enumerate(reports)}


def descriptions(data: Path) -> dict[str, str]:
    """What ATT&CK says of each group, campaign and piece of software, and MISP of each actor."""
    found = {f"attack/{key}": text for key, text in load_attack(data).descriptions.items()}
    with gzip.open(data / "catalogs/misp-galaxy-threat-actor.json.gz") as file:
        for actor in json.load(file)["values"]:
            found[f"misp/{actor['uuid']}"] = plain(actor.get("description", ""))
    return found


def texts(data: Path) -> dict[str, str]:
    """Every report that may be trained on, by a name that starts with its data set."""
    found = {name: "\n\n".join(r["cti_report"]) for name, r in tram_reports(data).items()}
    for file in sorted((data / "annoctr/text").glob("*.txt")):
        found[f"annoctr/{file.stem}"] = plain(file.read_text())
    for file in sorted((data / "ctinexus/train").glob("*.json")):
        found[f"ctinexus/{file.stem}"] = json.loads(file.read_text())["text"]
    found |= descriptions(data)
    for file in sorted(WRITTEN.glob("*.txt")):
        for number, passage in enumerate(file.read_text().strip().split("\n\n")):
            found[f"written/{file.stem}-{number}"] = passage
    return found


def labelled_reports() -> list[dict]:
    files = sorted(LABELS.glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def is_development(name: str) -> bool:
    """A fixed share of each set of reports is held out, by report, to choose thresholds."""
    if name.startswith("written/development"):
        return True
    share = {"tram2": 6, "annoctr": 7, "ctinexus": 4}.get(name.split("/")[0])
    return share is not None and zlib.crc32(name.encode()) % share == 0
