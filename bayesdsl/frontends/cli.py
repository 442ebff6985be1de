"""The command line."""

import gc
import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bayesdsl import files, limits
from bayesdsl.errors import BayesError
from bayesdsl.source import Source
from bayesdsl.version import __version__

FORMATS = ("text", "json", "markdown", "csv", "html")


class _Options(NamedTuple):
    files: Sequence[str]
    texts: Sequence[str] = ()
    format: str = "text"
    wants_prompt: bool = False


def _parsed(arguments: Sequence[str]) -> _Options:
    if arguments and not any(each.startswith("-") for each in arguments):
        return _Options(arguments)  # The commonest run has no options, and need not wait for argparse.
    import argparse

    parser = argparse.ArgumentParser(
        "bayesdsl",
        description="Is a test worth using where you use it? With no file and no -e, this opens a prompt.",
        epilog='example: bayesdsl -e "test T: p1=.75 p2=.40; population P=.1; evaluate T"',
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="a script to run; - reads standard input")
    parser.add_argument(
        "-e",
        dest="texts",
        action="append",
        default=[],
        metavar="TEXT",
        help="statements to run after any files; repeatable",
    )
    parser.add_argument("-i", dest="interactive", action="store_true", help="open the prompt afterwards")
    parser.add_argument("--format", choices=FORMATS, default="text", help="how to write the answers (default: text)")
    parser.add_argument("--version", action="version", version=f"bayesdsl {__version__}")
    options = parser.parse_intermixed_args(list(_with_texts_joined(arguments)))
    has_terminal = bool(sys.stdin and sys.stdin.isatty())
    wants_prompt = options.interactive or (has_terminal and not options.files and not options.texts)
    if wants_prompt and (not has_terminal or options.format == "html"):
        parser.error("the prompt needs a terminal, and a format other than html")
    return _Options(options.files, options.texts, options.format, wants_prompt)


def _with_texts_joined(arguments: Sequence[str]) -> Iterator[str]:
    """Or argparse would take a text that starts with a minus for an option."""
    remaining = iter(arguments)
    for argument in remaining:
        text = next(remaining, None) if argument == "-e" else None
        if text is None:
            yield argument
        else:
            yield from [f"-e={text}"] if text.startswith("-") else [argument, text]


def _standard_input() -> Source:
    return files.script_from_bytes(sys.stdin.buffer.read(limits.SCRIPT_BYTES.most + 1) if sys.stdin else b"", "<stdin>")


def _run(options: _Options) -> int:
    from bayesdsl.frontends.console import Console

    readers: list[Callable[[], Source]] = [
        _standard_input if name == "-" else partial(files.read_script, Path(name)) for name in options.files
    ]
    readers += [partial(Source, text, "<-e>") for text in options.texts]
    if not readers and not options.wants_prompt:
        readers = [_standard_input]
    console = Console(options.format)
    try:
        succeeded = all(console.run(read()) for read in readers)
    except BayesError as error:
        console.complain(error)
        succeeded = False
    console.close()
    if not options.wants_prompt:
        return 0 if succeeded else 1
    from bayesdsl.frontends.repl.loop import converse

    converse(console)
    return 0


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parsed(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper) and isinstance(sys.stdout.buffer, io.RawIOBase):
        # Without a buffer, Python ignores a write that only partly succeeds.
        sys.stdout = open(sys.stdout.fileno(), "w", 1, sys.stdout.encoding, closefd=False)  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A document says that it is UTF-8; text for a terminal is whatever that can show.
            is_document = stream is sys.stdout and options.format != "text"
            stream.reconfigure(encoding="utf-8" if is_document else None, errors="backslashreplace")
    # Imports and tables make many lasting objects, which frequent collections would only look over again.
    gc.set_threshold(200_000, 10, 50)
    try:
        return _run(options) if sys.stdout else 1
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        with suppress(OSError):
            if not isinstance(error, BrokenPipeError):
                print(f"bayesdsl: cannot write the output: {(error.strerror or str(error)).lower()}", file=sys.stderr)
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python would try again on the way out.
        return 1
