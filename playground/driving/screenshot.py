"""Take the README's picture of the page: python -m playground.driving.screenshot"""

from pathlib import Path
from tempfile import TemporaryDirectory

from playground.building import ROOT, build
from playground.driving.chromium import chromium, served, settle


def main() -> None:
    with TemporaryDirectory() as name, served(Path(name)) as address, chromium() as browser:
        build(Path(name))
        page = browser.new_page(viewport={"width": 1280, "height": 425}, device_scale_factor=1.25)
        page.goto(address)
        settle(page)
        page.wait_for_selector(".token-number")
        page.screenshot(path=ROOT / "docs/playground.png")


if __name__ == "__main__":
    main()
