"""A browser, and a server for it to visit."""

import os
import shutil
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Thread

from playwright.sync_api import Browser, Page, sync_playwright

from playground.serving import server_of


@contextmanager
def served(folder: Path) -> Iterator[str]:
    """The folder's address."""
    with server_of(folder) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@contextmanager
def chromium() -> Iterator[Browser]:
    """The one that CHROMIUM names, or the one on PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        with playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"]) as browser:
            yield browser


def settle(page: Page) -> None:
    """Wait until the answers have caught up with the script."""
    page.wait_for_selector('#answers[aria-busy="false"]', timeout=120_000)


def link_to(script: str, address: str) -> str:
    return f"{address}#script={urlsafe_b64encode(zlib.compress(script.encode())).decode().rstrip('=')}"
