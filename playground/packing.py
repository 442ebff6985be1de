"""Archives of bytecode, since compiling would be most of the page's start. packing.mjs runs these jobs in Pyodide."""

import marshal
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from importlib.util import MAGIC_NUMBER
from pathlib import Path, PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

PARTS, JOB = Path("/parts"), Path("/job")
APP = Path("/app")  # Where web/worker.js unpacks the engine.

_NEEDED_AT_ONCE = "platformdirs"
_NEEDED_TO_BUILD = "lark"  # It generates the parser from its own source, and the page then does without it.
_UNUSED_FOLDERS = {"tests", "benchmarks", "f2py", "include", "_pyinstaller"}
_UNUSED_SUFFIXES = {".pyi", ".pxd", ".a"}

Files = Iterable[tuple[str, bytes]]


def _members(archive: Path) -> Iterator[tuple[str, bytes]]:
    with ZipFile(archive) as opened:
        for name in opened.namelist():
            path = PurePosixPath(name)
            if not (name.endswith("/") or path.suffix in _UNUSED_SUFFIXES or _UNUSED_FOLDERS & set(path.parts)):
                yield name, opened.read(name)


def _write(archive: Path, files: Files, optimize: int = 0) -> None:
    with ZipFile(archive, "w") as opened:
        for name, data in files:
            if name.endswith(".py"):
                # The header's flags, time and size are zero, as there is no source to check them against.
                code = compile(data, name, "exec", optimize=optimize)
                name, data = name + "c", MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            opened.writestr(ZipInfo(name), data, ZIP_DEFLATED)


def libraries() -> None:
    """The standard library, and an archive for each wheel that is named as it is imported."""
    # The first answer waits for the standard library, so that goes without its docstrings.
    _write(JOB / "python_stdlib.zip", _members(JOB / "node_modules/pyodide/python_stdlib.zip"), optimize=2)
    for wheel in (JOB / "wheels").iterdir():
        name = wheel.name.partition("-")[0]
        if name == _NEEDED_TO_BUILD:
            shutil.unpack_archive(wheel, JOB / "builders", "zip")
            continue
        folder = JOB / ("core" if name == _NEEDED_AT_ONCE else "libraries")
        folder.mkdir(exist_ok=True)
        _write(folder / f"{name}.zip", _members(wheel))


def engine() -> None:
    """Our own code, with the library that every answer needs and the parser ready built."""
    shutil.copytree(JOB / "app", APP)
    for archive in (PARTS / "core").iterdir():
        shutil.unpack_archive(archive, APP)
    sys.path[:0] = [str(APP), str(PARTS / "builders")]
    sys.dont_write_bytecode = True
    os.environ["XDG_CACHE_HOME"] = str(APP / "cache")
    import_module("bayesdsl.syntax.grammar")
    files = sorted(path for path in APP.rglob("*") if path.is_file())
    _write(JOB / "site/engine.zip", ((str(path.relative_to(APP)), path.read_bytes()) for path in files))
