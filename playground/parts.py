"""The parts that others wrote: fetched from npm and PyPI, compiled once, and kept in the user's cache folder."""

import hashlib
import json
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

HERE = Path(__file__).parent
_RECIPE = ("package.json", "requirements.txt", "parts.py", "packing.py")


class BuildError(Exception):
    """Why the page could not be built or served, in words for whoever asked."""


def run(program: str, *arguments: str | Path, folder: Path) -> None:
    found = shutil.which(program)
    if found is None:
        raise BuildError(f"{program} was not found; building the page needs Node.js and npm")
    done = subprocess.run([found, *arguments], cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise BuildError(f"{Path(program).name} failed:\n{done.stdout}{done.stderr}")


def pack(job: str, parts: Path, folder: Path) -> None:
    """Do a job of packing.py on `folder`. Bytecode must come from the Python that will run it, so this uses Pyodide."""
    run("node", HERE / "packing.mjs", job, parts, folder, folder=folder)


def _fetch(folder: Path) -> None:
    shutil.copy(HERE / "package.json", folder)
    run("npm", "install", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", folder=folder)
    runtime = json.loads((folder / "node_modules/pyodide/pyodide-lock.json").read_bytes())["info"]
    target = [f"--platform=pyemscripten_{runtime['abi_version']}_wasm32", f"--python-version={runtime['python']}"]
    wheels = ["--only-binary=:all:", "--no-deps", "--dest=wheels", "--requirement", str(HERE / "requirements.txt")]
    run(sys.executable, "-m", "pip", "download", *target, *wheels, folder=folder)


def fetched() -> Path:
    """The folder of parts. It appears only once it is whole."""
    version = hashlib.sha256(b"".join((HERE / name).read_bytes() for name in _RECIPE)).hexdigest()[:16]
    parts = user_cache_path("bayesdsl", ensure_exists=True) / f"playground-{version}"
    if not parts.exists():
        print("Fetching and compiling the page's parts, which is done only once.", file=sys.stderr)
        with TemporaryDirectory(dir=parts.parent) as scratch:
            folder = Path(scratch) / "parts"
            folder.mkdir()
            _fetch(folder)
            pack("libraries", folder, folder)
            if not parts.exists():  # Another build may have got there first.
                folder.rename(parts)
    return parts
