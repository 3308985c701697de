"""Time the workbench in Chromium: a first check of each solved lab, then repeated checks.

    sphinx-build -W -c . docs build/site
    python benchmarks/browser.py build/site

Exits with 1 if a repeated check misses the target.
"""

import argparse
import shutil
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from gamelabs.course.course import installed_course

course = installed_course()

SOLUTIONS = Path(__file__).parents[1] / "solutions"
TARGET_SECONDS = 1.0
REPEATS = 5

# Timed inside the page, from the click until the Stop button goes away again.
TIMED_CHECK = """() => new Promise((resolve) => {
    const stop = document.querySelector("[data-part=stop]");
    const started = performance.now();
    new MutationObserver(() => stop.hidden && resolve((performance.now() - started) / 1000))
        .observe(stop, { attributes: true });
    document.querySelector("[data-part=check]").click();
})"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def timed_check(page: Page) -> float:
    seconds: float = page.evaluate(TIMED_CHECK)
    status = page.locator("[data-part=status]").inner_text()
    if "Everything passes" not in status:
        sys.exit(f"A solution did not get full marks: {status}")
    return seconds


def measure(browser: Browser, origin: str, lab: str) -> tuple[float, list[float]]:
    """Seconds from opening the workbench to the first score, and for each later check."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{origin}/labs/{lab}.html")
        started = time.perf_counter()
        page.locator("[data-part=open]").click()
        page.locator("[data-part=bench]").wait_for()
        page.locator("[data-part=file]").set_input_files(SOLUTIONS / f"{lab}.py")
        page.get_by_text("is in the editor").wait_for(timeout=120_000)
        timed_check(page)
        first = time.perf_counter() - started
        repeats = []
        for _ in range(REPEATS):
            page.locator(".cm-content").press("ControlOrMeta+End")
            page.keyboard.type("#")  # An edit, so that nothing compiled can be used again.
            repeats.append(timed_check(page))
        return first, repeats


def report(browser: Browser, origin: str) -> bool:
    print(f"Chromium {browser.version}, {REPEATS} repeats, target under {TARGET_SECONDS:g} s")
    print(f"{'lab':<10}{'open to first score':>21}{'repeat, median':>16}{'slowest':>10}")
    medians = []
    for suite in course.labs():
        first, repeats = measure(browser, origin, suite.name)
        medians.append(median(repeats))
        print(f"{suite.name:<10}{first:>19.1f} s{medians[-1]:>14.2f} s{max(repeats):>8.2f} s")
    return max(medians) < TARGET_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description="Time the workbench in Chromium.")
    parser.add_argument("site", type=Path, help="a site that was built with the workbench")
    parser.add_argument("--chromium", default=shutil.which("chromium"), help="the browser's path")
    options = parser.parse_args()
    if not (options.site / "_static" / "workbench").is_dir():
        parser.error("no workbench there: run `npm ci --prefix workbench` and build the site")
    handler = partial(QuietHandler, directory=options.site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, sync_playwright() as playwright:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=options.chromium)
        met = report(browser, f"http://127.0.0.1:{server.server_port}")
        server.shutdown()
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
