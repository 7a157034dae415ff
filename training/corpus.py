"""The texts of the training reports. Label offsets count characters of these texts."""

import json
import re
import zlib
from pathlib import Path

_MARKDOWN_LINK = re.compile(r"!?\[((?:[^\[\]\n]|\[[^\[\]\n]*\])*)\]\([^)\n]*\)")
_MARKDOWN_MARK = re.compile(r"\*{1,3}|^[#>\s]*[#>] ?|\\(?=[_*])", re.MULTILINE)
WRITTEN = Path(__file__).parent / "written"


def plain(markdown: str) -> str:
    return _MARKDOWN_MARK.sub("", _MARKDOWN_LINK.sub(r"\1", markdown)).replace("\xa0", " ")


def tram_reports(data: Path) -> dict[str, dict]:
    reports = json.loads((data / "tram2/train_split.json").read_text())
    return {f"tram2/{number:03}": report for number, report in enumerate(reports)}


def texts(data: Path) -> dict[str, str]:
    """Every report that may be trained on, by a name that starts with its data set."""
    found = {name: "\n\n".join(r["cti_report"]) for name, r in tram_reports(data).items()}
    for file in sorted((data / "annoctr/text").glob("*.txt")):
        found[f"annoctr/{file.stem}"] = plain(file.read_text())
    for file in sorted((data / "ctinexus/train").glob("*.json")):
        found[f"ctinexus/{file.stem}"] = json.loads(file.read_text())["text"]
    for file in sorted(WRITTEN.glob("*.txt")):
        for number, passage in enumerate(file.read_text().strip().split("\n\n")):
            found[f"written/{file.stem}-{number}"] = passage
    return found


def is_development(name: str) -> bool:
    """A fixed share of each public set is held out, by report, to choose thresholds."""
    share = {"tram2": 6, "annoctr": 7, "ctinexus": 4}.get(name.split("/")[0])
    return share is not None and zlib.crc32(name.encode()) % share == 0
