"""Loading the grammar, as the stand-alone parser that Lark generates from it.

Generating takes a second, and importing all of Lark would be a third of a short run. So the ready parser is kept
in the user's own cache folder, and the classes of its trees, tokens and errors come from there too.
"""

import io
import marshal
import pickle
import sys
import warnings
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from bayesdsl.files import replacing
from bayesdsl.host import BORROWING
from bayesdsl.version import __version__

__all__ = ["TextSlice", "Token", "Tree", "UnexpectedCharacters", "UnexpectedToken", "keywords", "parser"]


def grammar_text() -> str:
    """A wheel holds the grammar beside this file, and a checkout holds it at the top."""
    here = Path(__file__).parent
    packaged = here / "bayes.lark"
    return (packaged if packaged.exists() else here.parents[1] / "grammar" / "bayes.lark").read_text("utf-8")


# The generated module. The parser holds three of its globals that must not be copied, so a pickle only names them.
_lark = sys.modules["bayesdsl_parser"] = ModuleType("bayesdsl_parser")
_NAMED = ("re", "Shift", "Reduce")


class _Pickler(pickle.Pickler):
    def persistent_id(self, obj: object) -> str | None:
        return next((name for name in _NAMED if obj is vars(_lark)[name]), None)


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, pid: str) -> object:
        return vars(_lark)[pid]


def _stand_alone(grammar: str) -> CodeType:
    from lark import Lark

    with BORROWING, warnings.catch_warnings(action="ignore", category=PendingDeprecationWarning):
        from lark.tools.standalone import gen_standalone  # Its command line warns, and a host may make that an error.

    source = io.StringIO()
    built = Lark(grammar, parser="lalr", lexer="basic", keep_all_tokens=True, maybe_placeholders=False)
    gen_standalone(built, out=source)  # type: ignore[no-untyped-call]
    return compile(source.getvalue(), "<parser>", "exec", optimize=2)


def _generated(grammar: str) -> bytes:
    """The module's bytecode and the ready parser. That holds the tables, so the module goes without them."""
    exec(_stand_alone(grammar), vars(_lark))
    ready, pickled = _lark.Lark_StandAlone(), io.BytesIO()
    ready.parse("1")  # Which sets its lexer up.
    _Pickler(pickled).dump(ready)
    return marshal.dumps((_stand_alone("start:"), pickled.getvalue()))


def _cached(grammar: str) -> bytes:
    version = f"{zlib.crc32(grammar.encode()):x}-{__version__}-{sys.implementation.cache_tag}"
    path = user_cache_path("bayesdsl") / f"grammar-{version}"
    with suppress(OSError, zlib.error):  # zlib's checksum tells a damaged file.
        return zlib.decompress(path.read_bytes())
    saved = _generated(grammar)
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_bytes(zlib.compress(saved, level=0))
    return saved


_bytecode, _pickled = marshal.loads(_cached(grammar_text()))
exec(_bytecode, vars(_lark))
parser: Lark = _Unpickler(io.BytesIO(_pickled)).load()

if TYPE_CHECKING:
    from lark import Lark, TextSlice, Token, Tree, UnexpectedCharacters, UnexpectedToken
else:
    TextSlice, Token, Tree = _lark.TextSlice, _lark.Token, _lark.Tree
    UnexpectedCharacters, UnexpectedToken = _lark.UnexpectedCharacters, _lark.UnexpectedToken


@cache
def keywords() -> dict[str, str]:
    """Each keyword, by the name of its terminal."""
    words = {terminal.name: terminal.pattern.value for terminal in parser.terminals}
    return {name: word for name, word in words.items() if word.isalpha()}
