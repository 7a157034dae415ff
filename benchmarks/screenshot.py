"""Remakes docs/workbench.png from the example reports, with the chromium on PATH.

python -m benchmarks.screenshot
"""

import tempfile
from pathlib import Path

from benchmarks.web import chromium, serving
from threatloom import Loom

ROOT = Path(__file__).parent.parent
REPORT = "brindlewick-cinder-heron.md"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        db = str(Path(folder, "examples.db"))
        with Loom(db) as loom:
            loom.ingest(ROOT / "examples")
            report = loom.report(REPORT).id
        with serving(db) as (site, _), chromium(device_scale_factor=1.5) as page:
            page.goto(f"{site}/reports/{report}")
            page.locator("mark.malware").first.click()
            page.locator(".inspector").wait_for()
            page.screenshot(path=ROOT / "docs/workbench.png")


if __name__ == "__main__":
    main()
