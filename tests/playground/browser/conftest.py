"""These tests need Chromium and Node.js. PLAYGROUND_SITE may name a page that is already built."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from playground.building import build
from playground.driving.chromium import chromium, served
from tests.playground.browser.visitor import Visitor

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    """The page is in a folder below the root, as it is on many static hosts."""
    site = Path(os.environ.get("PLAYGROUND_SITE") or tmp_path_factory.mktemp("site")).resolve()
    if "PLAYGROUND_SITE" not in os.environ:
        build(site)
    root = tmp_path_factory.mktemp("host")
    (root / "page").symlink_to(site)
    with served(root) as host:
        yield f"{host}page/"


@pytest.fixture(scope="session")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def arrive(browser, address):
    """Each visitor has a browser of their own. In none may the page fail, or ask anything of another host."""
    contexts, requests, errors = [], [], []

    def arriving(**settings):
        contexts.append(context := browser.new_context(**settings))
        context.set_default_timeout(60_000)
        context.on("request", lambda request: requests.append((request.method, request.url)))
        context.on("weberror", lambda error: errors.append(error.error))
        return Visitor(context.new_page(), address)

    yield arriving
    for context in contexts:
        context.close()
    assert errors == []
    assert [
        (method, url) for method, url in requests if method != "GET" or not url.startswith((address, "blob:"))
    ] == []


@pytest.fixture
def visitor(arrive):
    return arrive()
