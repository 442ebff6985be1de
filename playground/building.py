"""Putting the site together from this checkout and the fetched parts."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from bayesdsl.render.html import style_sheet
from playground.parts import HERE, BuildError, fetched, pack, run

ROOT = HERE.parent
_RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")


def _engine(parts: Path, scratch: Path) -> None:
    for name in ("bayesdsl", "grammar", "examples", "playground/engine"):
        shutil.copytree(ROOT / name, scratch / "app" / name, ignore=shutil.ignore_patterns("__pycache__"))
    pack("engine", parts, scratch)


def _runtime(parts: Path, site: Path) -> None:
    shutil.copytree(parts / "libraries", site / "libraries")
    (site / "pyodide").mkdir()
    for path in (parts / "python_stdlib.zip", *(parts / "node_modules/pyodide" / name for name in _RUNTIME)):
        shutil.copy(path, site / "pyodide")


def _page(parts: Path, scratch: Path) -> None:
    web = shutil.copytree(HERE / "web", scratch / "web")
    contents = {
        "opening": (HERE / "opening.bay").read_text("utf-8"),
        "examples": {path.stem: path.read_text("utf-8") for path in sorted((ROOT / "examples").glob("*.bay"))},
        "libraries": sorted(path.stem for path in (parts / "libraries").iterdir()),
    }
    (web / "contents.json").write_text(json.dumps(contents), "utf-8")
    (web / "answers.css").write_text(style_sheet(), "utf-8")
    shutil.copy(web / "index.html", scratch / "site")
    run("node", HERE / "bundling.mjs", parts, folder=scratch)


def _licences(parts: Path) -> str:
    """Each Python library has its own licence inside its archive."""
    modules = parts / "node_modules"
    bundled = sorted(path for path in modules.rglob("LICENSE") if "esbuild" not in str(path.relative_to(modules)))
    runtime = json.loads((modules / "pyodide/package.json").read_bytes())
    texts = [f"pyodide {runtime['version']}: {runtime['license']}. Its source is at {runtime['homepage']}\n"]
    texts += [f"{path.parent.relative_to(modules).as_posix()}\n\n{path.read_text('utf-8')}" for path in bundled]
    return "\n\n".join(texts)


def build(folder: Path) -> None:
    """`folder` is new, empty or an earlier build, so that nobody's own index.html is lost."""
    if folder.exists() and any(folder.iterdir()) and not (folder / "engine.zip").exists():
        raise BuildError(f"{folder} holds other files; name a new or empty folder")
    parts = fetched()
    with TemporaryDirectory() as name:
        scratch, site = Path(name), Path(name) / "site"
        _runtime(parts, site)
        _engine(parts, scratch)
        _page(parts, scratch)
        (site / "licences.txt").write_text(_licences(parts), "utf-8")
        shutil.copytree(site, folder, copy_function=shutil.copyfile, dirs_exist_ok=True)
