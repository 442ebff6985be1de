"""python -m playground builds the page and serves it; python -m playground build DIR writes it for a static host."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from playground.building import build
from playground.parts import BuildError
from playground.serving import server_of


def _serve(port: int) -> None:
    with TemporaryDirectory() as folder, server_of(Path(folder), port) as server:
        build(Path(folder))
        print(f"The page is at http://localhost:{server.server_port}/ until you press Ctrl-C.", flush=True)
        server.serve_forever()


def main() -> int:
    parser = argparse.ArgumentParser("python -m playground", description="Build the page, and serve it on localhost.")
    parser.add_argument("--port", type=int, default=8000, help="where to serve it (default: 8000)")
    writing = parser.add_subparsers(dest="command").add_parser("build", help="write the page for a static host instead")
    writing.add_argument("folder", metavar="DIR", type=Path)
    options = parser.parse_args()
    try:
        if options.command:
            build(options.folder)
            print(f"Wrote the page to {options.folder}.")
        else:
            with suppress(KeyboardInterrupt):
                _serve(options.port)
    except (BuildError, OSError) as error:
        print(f"playground: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
