"""The style sheets of answers and of a whole report."""

from collections.abc import Iterable

# A table says which of these widths, in em, it needs. With less room, each row becomes a card of labelled cells.
_WIDTHS = [14, 17, 18.5, 20, 22, 25, 28, 33, 39, 46, 52, 999]
_NARROW = 28  # Below this a table's text is smaller.
_TEXT_SIZE, _NARROW_TEXT_SIZE, _CELL_PADDING = 0.9, 0.8, 0.45


def _named(width: float) -> str:
    return f"needs-{int(width)}"


def table_class(columns: Iterable[float]) -> str:
    """For the least widths of its columns, in em of its own text."""
    whole = sum(each + 2 * _CELL_PADDING for each in columns)
    needed = whole * (_NARROW_TEXT_SIZE if whole * _TEXT_SIZE <= _NARROW else _TEXT_SIZE)
    return _named(next((each for each in _WIDTHS if each >= needed), _WIDTHS[-1]))


_AS_CARDS = """
.TABLE, .TABLE tbody { display: block; }
.TABLE thead { display: none; }
.TABLE tr { display: flex; flex-wrap: wrap; gap: .2em 1.2em; padding: .5em 0; border-top: 1px solid #8886; }
.TABLE tr td { padding: 0; border: 0; text-align: left; min-width: 5.5em; overflow-wrap: anywhere; }
.TABLE td:empty { display: none; }
.TABLE td:first-child { width: 100%; font-weight: 600; }
.TABLE td::before { content: attr(data-label); display: block; font-size: .8em; font-weight: 400; opacity: .75; }
"""

_ANSWERS = """
.bayesdsl { overflow-wrap: break-word; }
.bayesdsl p { margin: .6em 0; container-type: inline-size; }
.bayesdsl .lead { font-weight: 600; }
.bayesdsl .note { opacity: .75; font-size: .88em; margin: .2em 0; }
.bayesdsl .equation { margin-left: min(2em, 3%); }
.bayesdsl pre { white-space: pre-wrap; overflow-wrap: anywhere; }
.bayesdsl math { math-style: normal; padding: .2em 0; font-weight: 400; }
.bayesdsl math.wide { font-size: min(1em, 3.7cqw); }
.bayesdsl .table { container-type: inline-size; margin: .8em 0; }
.bayesdsl table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
.bayesdsl th, .bayesdsl td { text-align: left; border-bottom: 1px solid #8884; }
.bayesdsl th { border-bottom: 2px solid #8888; vertical-align: bottom; }
.bayesdsl .number { text-align: right; }
.bayesdsl tr, .bayesdsl figure { break-inside: avoid; }
.bayesdsl figure { margin: .8em 0; }
.bayesdsl figure svg { display: block; width: 100%; max-width: 33em; height: auto; }
@media print { .bayesdsl figure svg { max-height: 245mm; } }
"""

_SIZES = f""".bayesdsl th, .bayesdsl td {{ padding: .25em {_CELL_PADDING}em; }}
.bayesdsl table {{ font-size: {_TEXT_SIZE}em; }}
@container (width < {_NARROW}em) {{ .bayesdsl table {{ font-size: {_NARROW_TEXT_SIZE}em; }} }}
"""
ANSWERS = (
    _ANSWERS
    + _SIZES
    + "".join(
        f"@container (width < {width}em) {{{_AS_CARDS.replace('TABLE', f'bayesdsl .{_named(width)}')}}}\n"
        for width in _WIDTHS
    )
)

PAGE = """
:root { color-scheme: light dark; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 52em; margin: 2em auto; padding: 0 1em; }
h1, h2 { line-height: 1.25; break-after: avoid; }
section { margin: 1.6em 0; }
pre { background: #8881; padding: .5em .8em; border-left: 3px solid #1f83c6; font-size: .85em; }
section > pre { break-after: avoid; }
@page { margin: 18mm; }
@media print { body { font-size: 10.5pt; max-width: none; margin: 0; padding: 0; } }
"""
