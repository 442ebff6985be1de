"""A quick pass over a large text file, to see whether it is UTF-8 that every reader of CSV would split alike."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import BinaryIO, NamedTuple

import numpy as np

from bayesdsl.threads import threads

_CHUNK_BYTES = 1 << 20


class Shape(NamedTuple):
    """`width` is how many cells a row has at most."""

    lines: int
    width: int


def chunks(file: BinaryIO) -> Iterator[bytes]:
    """Whole lines, about a megabyte at a time."""
    while chunk := file.read(_CHUNK_BYTES):
        yield chunk + file.readline()


def _is_utf8(chunk: bytes) -> bool:
    try:
        return chunk.isascii() or bool(chunk.decode())
    except UnicodeDecodeError:
        return False


def _has_lone_return(chunk: bytes) -> bool:
    return b"\r" in chunk and chunk.count(b"\r") != chunk.count(b"\r\n")


def _is_loosely_spaced(chunk: bytes) -> bool:
    return any(each in b"\n" + chunk + b"\n" for each in (b"  ", b"\t", b"\n ", b" \n", b" \r", b'\\"'))


def _skeleton(chunk: bytes, separator: int) -> bytes | None:
    """The separators and line ends alone, or None unless each quotation mark stands at the edge of a one-line cell."""
    data = np.frombuffer(chunk, np.uint8)
    marks = (data == separator) | (data == ord("\n"))
    if b'"' in chunk:
        is_quote = data == ord('"')
        quotes, inside = np.flatnonzero(is_quote), np.logical_xor.accumulate(is_quote)
        if (inside & (data == ord("\n"))).any():
            return None
        # The last byte is a line end, so it also stands in for the one before the first.
        neighbours = np.concatenate([data[quotes[::2] - 1], data[quotes[1::2] + 1]])
        if not np.isin(neighbours, [separator, *b'\r\n"']).all():
            return None
        marks &= ~inside
    return data.compress(marks).tobytes()


def _widths_in(chunk: bytes, separator: str) -> Counter[int] | None:
    """How many lines have each number of cells."""
    whole_lines = chunk if chunk.endswith(b"\n") else chunk + b"\n"
    if _has_lone_return(chunk) or (skeleton := _skeleton(whole_lines, ord(separator))) is None:
        return None
    if not _is_utf8(chunk) or (separator == " " and _is_loosely_spaced(chunk)):
        return None
    line = skeleton[: skeleton.index(b"\n") + 1]
    if skeleton == line * (lines := len(skeleton) // len(line)):
        return Counter({len(line): lines})
    return Counter({len(each) + 1: lines for each, lines in Counter(skeleton[:-1].split(b"\n")).items()})


def regular_shape(file: BinaryIO, skipped_lines: int, separator: str, header_width: int) -> Shape | None:
    """None unless the file is regular: no row is wider than the header unless all are."""
    if any(_has_lone_return(file.readline()) for _ in range(skipped_lines)):
        return None
    widths = Counter[int]()
    with threads(2) as pool:
        for found in pool.map(partial(_widths_in, separator=separator), chunks(file), buffersize=8):
            if found is None:
                return None
            widths += found
    widest = max([header_width, *widths])
    may_be_ragged = widest == header_width and separator != " "
    return Shape(widths.total(), widest) if widths and (may_be_ragged or widths.keys() == {widest}) else None
