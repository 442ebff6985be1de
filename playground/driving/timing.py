"""Time the page against a bare Pyodide start, taking turns in one run: python -m playground.driving.timing"""

import shutil
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser

from playground.building import build
from playground.driving.chromium import chromium, link_to, served, settle
from playground.parts import fetched

FRAME = 1000 / 60  # Milliseconds.
SYMBOLIC = "test U; solve useful(U) for P"

_BARE_PAGE = """<!doctype html><script>
new Worker("worker.js", {type: "module"}).onmessage = () => (document.body.innerHTML = "<article>2</article>");
</script><body>"""
_BARE_WORKER = 'import {loadPyodide} from "./pyodide.mjs"; postMessage((await loadPyodide()).runPython("1 + 1"));'
_NOTE_THE_FIRST_ANSWER = """window.answered = new Promise((resolve) => new MutationObserver(() => {
  if (document.querySelector("article:not(.passage) .body, body > article")) resolve(performance.now());
}).observe(document, {childList: true, subtree: true}))"""
_NOTE_EACH_LAG = """() => {
  const pane = document.getElementById("answers"), lags = (window.lags = {first: [], all: []});
  let moved, isFirst;
  addEventListener("pointermove", (event) => ([moved, isFirst] = [event.timeStamp, true]), true);
  new MutationObserver((changes) => {
    if (isFirst && changes.some((change) => change.addedNodes.length)) {
      isFirst = false;
      lags.first.push(performance.now() - moved);
    }
    if (pane.ariaBusy === "false") lags.all.push(performance.now() - moved);
  }).observe(pane, {childList: true, attributeFilter: ["aria-busy"]});
}"""


def _bare(site: Path, name: str, standard_library: Path) -> None:
    folder = shutil.copytree(site / "pyodide", site / name)
    shutil.copy(standard_library, folder)
    (folder / "index.html").write_text(_BARE_PAGE)
    (folder / "worker.js").write_text(_BARE_WORKER)


def first_answer(browser: Browser, address: str) -> float:
    """Milliseconds from the start of navigation, with nothing cached."""
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(_NOTE_THE_FIRST_ANSWER)
        page.goto(address)
        return float(page.evaluate("answered"))


def drag_lags(browser: Browser, address: str, steps: int = 40) -> dict[str, list[float]]:
    """Milliseconds from each move of the opening example's base rate to its new verdict, and to all its answers."""
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(address)
        settle(page)
        box = page.locator(".token-number", has_text="1%").last.bounding_box()
        assert box
        x, y = box["x"] + 4, box["y"] + 4
        page.mouse.move(x, y)
        page.mouse.down()
        page.evaluate(_NOTE_EACH_LAG)
        for step in range(1, steps + 1):
            page.mouse.move(x + 5 * step + 1, y)
            page.wait_for_timeout(100)
            settle(page)
        lags: dict[str, list[float]] = page.evaluate("lags")
        return lags


def main(rounds: int) -> None:
    with TemporaryDirectory() as name, served(site := Path(name)) as address, chromium() as browser:
        build(site)
        _bare(site, "bare", fetched() / "node_modules/pyodide/python_stdlib.zip")
        _bare(site, "compiled", fetched() / "python_stdlib.zip")
        starts = {
            "Bare Pyodide": f"{address}bare/",
            "Bare Pyodide, its standard library compiled": f"{address}compiled/",
            "The first verdict": address,
            "A symbolic answer": link_to(SYMBOLIC, address),
        }
        times: dict[str, list[float]] = defaultdict(list)
        lags: dict[str, list[float]] = defaultdict(list)
        for _ in range(rounds):
            for label, start in starts.items():
                times[label].append(first_answer(browser, start))
            for label, found in drag_lags(browser, address).items():
                lags[label] += found
    for label, own in times.items():
        ratios = [mine / bare for mine, bare in zip(own, times["Bare Pyodide"], strict=True)]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        print(f"{label}: {median(own) / 1000:.2f} s, {median(ratios):.2f} times bare Pyodide ({spread})")
    for label, own in (("the verdict", lags["first"]), ("every answer and picture", lags["all"])):
        slow = quantiles(own, n=20)[-1]
        print(f"From a drag to {label}: {median(own) / FRAME:.1f} frames (95th percentile {slow / FRAME:.1f})")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 7)
