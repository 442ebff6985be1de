"""Serving a built page to this computer alone."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playground.parts import BuildError


class _Handler(SimpleHTTPRequestHandler):
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}  # noqa: RUF012

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not news."""


def server_of(folder: Path, port: int = 0) -> ThreadingHTTPServer:
    """Port 0 is any that is free."""
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, directory=str(folder)))
    except (OSError, OverflowError) as error:
        raise BuildError(f"cannot serve on port {port}: {error}; choose another with --port") from error
