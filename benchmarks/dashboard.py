"""How soon the dashboard shows the map of Django 5.2.7, each time also as a ratio to P."""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

from benchmarks.measure import REPEATS, Tool, django_repository, parse_seconds, print_table, script

STEPS = ("Command to address", "Address to drawn map", "Click to zoomed map")
_QUIET_BROWSER = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
_PAINTED = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def visit(browser: Browser, tool: Tool, root: Path) -> list[float]:
    """A new server and a new tab, on an existing index."""
    page = browser.new_page(viewport={"width": 1440, "height": 860})
    marks = [time.perf_counter()]
    command = [script("scoped-memory"), "--home", tool.home, "dashboard", root, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            address = server.stdout.readline().strip()
            marks.append(time.perf_counter())
            page.goto(address)
            for folder, inside in (("", "django/db"), ("django/db", "django/db/models/sql")):
                if folder:
                    page.dispatch_event(f'.tile[title^="{folder},"]', "click")
                page.wait_for_function(f"() => document.querySelector('.tile[title^=\"{inside},\"]')")
                page.evaluate(_PAINTED)
                marks.append(time.perf_counter())
        finally:
            page.close()
            server.terminate()
    return [later - earlier for earlier, later in pairwise(marks)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("django", nargs="?", type=Path, help="a checkout of Django (default: download it)")
    given = parser.parse_args().django
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if not chromium:
        parser.error("put chromium on PATH, or set CHROMIUM to its path")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        root = given or django_repository(Path(folder))
        tool = Tool(Path(folder, "home"))
        tool("ingest", root)
        p = parse_seconds(root)
        browser = playwright.chromium.launch(executable_path=chromium, args=_QUIET_BROWSER)
        times = map(median, zip(*(visit(browser, tool, root) for _ in range(REPEATS)), strict=True))
    rows = [
        [step, f"{seconds / p:.2g} P ({seconds:.2f} s)"] for step, seconds in zip(STEPS, times, strict=True)
    ]
    print_table([f"P = {p:.2f} s", "Dashboard"], rows)


if __name__ == "__main__":
    main()
