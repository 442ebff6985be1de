"""Reading and writing the local files that a script names."""

import errno
import math
import os
import stat
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bayesdsl import limits
from bayesdsl.errors import BayesError
from bayesdsl.source import Source

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@contextmanager
def explained(action: str, path: Path) -> Iterator[None]:
    """Turn the system's refusal into an error for users."""
    try:
        yield
    except OSError as error:
        raise BayesError(f"cannot {action} {path}: {(error.strerror or str(error)).lower()}") from error


def local_path(name: str, folder: Path) -> Path:
    if "://" in name or "\0" in name or not name:
        raise BayesError(f'"{name}" is not a local file', "save the file on this computer and give its path")
    return folder / os.path.expanduser(name)


def readable(path: Path) -> os.stat_result:
    """The status of an ordinary file. A device or a pipe could keep a reader waiting for ever."""
    with explained("read", path):
        status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise BayesError(f"cannot read {path}: it is not an ordinary file")
    return status


def watching(path: Path) -> Callable[[], None]:
    """A check, for a file that is read a column at a time, that it is still the file that was declared."""

    def stamp() -> tuple[int, int]:
        status = readable(path)
        return status.st_mtime_ns, status.st_size

    def check() -> None:
        if stamp() != declared:
            raise BayesError(f"{path.name} has changed since it was declared", "run its data statement again")

    declared = stamp()
    return check


def unpacked(path: Path) -> bytes:
    """The contents of a .gz file, which are measured before any of them is kept."""
    import gzip
    import zlib

    try:
        with gzip.open(path) as file:
            while file.read(1 << 20):
                limits.UNPACKED_BYTES.check(size := file.tell())
            file.seek(0)
            return file.read(size) if file.peek(1) else b""
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise BayesError(f"{path.name} is not a whole .gz file", "it may have been cut short, or renamed") from error


def encoding_of(data: bytes, name: str) -> str:
    """With no limit on the library's score for mess, which short and ordinary text can push past any."""
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    if not matches:
        raise BayesError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252")
    # The library's own ranking can prefer Windows-1252 for short UTF-8 text.
    return min((match.encoding for match in matches), key=ENCODINGS.index)


def script_from_bytes(data: bytes, name: str, folder: Path = Path()) -> Source:
    limits.SCRIPT_BYTES.check(len(data))
    return Source(data.decode(encoding_of(data, name)).removeprefix("\ufeff"), name, folder)


def read_script(path: Path) -> Source:
    with explained("read", path), path.open("rb") as file:
        return script_from_bytes(file.read(limits.SCRIPT_BYTES.most + 1), str(path), path.parent)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` once it is whole, so a failed write loses nothing.

    A link is followed, and a file keeps its permissions.
    """
    path = Path(os.path.realpath(path))
    scratch = path.with_name(f".{os.getpid()}-{threading.get_ident()}.part")
    old = readable(path) if os.path.lexists(path) else None
    if old and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    try:
        if old:
            scratch.touch(0o600)
        yield scratch
        if old:
            scratch.chmod(stat.S_IMODE(old.st_mode))
        scratch.replace(path)
    finally:
        if os.path.lexists(scratch):
            scratch.unlink()


def write(path: Path, data: bytes) -> None:
    with explained("write", path), replacing(path) as scratch:
        scratch.write_bytes(data)
