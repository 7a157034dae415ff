"""Remakes docs/workbench.png from the example reports, with the chromium on PATH.

python -m benchmarks.screenshot
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from threatloom import Loom

ROOT = Path(__file__).parent.parent
REPORT = "brindlewick-cinder-heron.md"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        db = str(Path(folder, "examples.db"))
        with Loom(db) as loom:
            loom.ingest(ROOT / "examples")
            report = loom.report(REPORT).id
        command = [sys.executable, "-m", "threatloom.cli", "serve", "--db", db, "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                capture(f"{server.stdout.readline().split()[-1]}reports/{report}")
            finally:
                server.terminate()


def capture(address: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1360, "height": 820}, device_scale_factor=1.5)
        page.goto(address)
        page.locator("mark.malware").first.click()
        page.locator(".inspector").wait_for()
        page.screenshot(path=ROOT / "docs/workbench.png")


if __name__ == "__main__":
    main()
