"""Loading the grammar, as the stand-alone parser that Lark generates from it.

Generating takes a second, and importing all of Lark would be a third of a short run. So the parser's bytecode is kept
in the user's own cache folder, and the classes of its trees, tokens and errors come from there too.
"""

import io
import marshal
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import TYPE_CHECKING, cast

from platformdirs import user_cache_path

from bayesdsl.files import replacing
from bayesdsl.version import __version__

__all__ = ["TextSlice", "Token", "Tree", "UnexpectedCharacters", "UnexpectedToken", "keywords", "parser"]


def grammar_text() -> str:
    """A wheel holds the grammar beside this file, and a checkout holds it at the top."""
    here = Path(__file__).parent
    packaged = here / "bayes.lark"
    return (packaged if packaged.exists() else here.parents[1] / "grammar" / "bayes.lark").read_text("utf-8")


def _generated(grammar: str) -> CodeType:
    from lark import Lark
    from lark.tools.standalone import gen_standalone

    source = io.StringIO()
    built = Lark(grammar, parser="lalr", lexer="basic", keep_all_tokens=True, maybe_placeholders=False)
    gen_standalone(built, out=source, compress=True)  # type: ignore[no-untyped-call]
    return compile(source.getvalue(), "<parser>", "exec", optimize=2)


def _bytecode(grammar: str) -> CodeType:
    version = f"{zlib.crc32(grammar.encode()):x}-{__version__}-{sys.implementation.cache_tag}"
    path = user_cache_path("bayesdsl") / f"grammar-{version}"
    with suppress(OSError, zlib.error):  # zlib's checksum tells a damaged file.
        return cast(CodeType, marshal.loads(zlib.decompress(path.read_bytes())))
    code = _generated(grammar)
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_bytes(zlib.compress(marshal.dumps(code), level=0))
    return code


_lark = sys.modules["bayesdsl_parser"] = ModuleType("bayesdsl_parser")
exec(_bytecode(grammar_text()), vars(_lark))

if TYPE_CHECKING:
    from lark import Lark, TextSlice, Token, Tree, UnexpectedCharacters, UnexpectedToken
else:
    TextSlice, Token, Tree = _lark.TextSlice, _lark.Token, _lark.Tree
    UnexpectedCharacters, UnexpectedToken = _lark.UnexpectedCharacters, _lark.UnexpectedToken


@cache
def parser() -> "Lark":
    return cast("Lark", _lark.Lark_StandAlone())


@cache
def keywords() -> dict[str, str]:
    """Each keyword, by the name of its terminal."""
    words = {terminal.name: terminal.pattern.value for terminal in parser().terminals}
    return {name: word for name, word in words.items() if word.isalpha()}
