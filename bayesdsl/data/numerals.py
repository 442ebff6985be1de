"""Numbers as people write them in cells: 2.5, 1,250.5, 30%, <0.5 and TRUE."""

import re
from enum import Enum, IntEnum
from typing import NamedTuple


class Bound(IntEnum):
    """Where the true score lies from the number in its cell."""

    BELOW = -2
    AT_MOST = -1
    EXACT = 0
    AT_LEAST = 1
    ABOVE = 2


class Form(Enum):
    PLAIN = "plain"
    GROUPED = "grouped"  # With marks between thousands.
    PERCENTAGE = "percentage"
    TRUTH = "truth"


class Numeral(NamedTuple):
    value: float
    form: Form = Form.PLAIN
    bound: Bound = Bound.EXACT


_BOUNDS = {
    "<": Bound.BELOW,
    "<=": Bound.AT_MOST,
    "≤": Bound.AT_MOST,
    "": Bound.EXACT,
    "≥": Bound.AT_LEAST,
    ">=": Bound.AT_LEAST,
    ">": Bound.ABOVE,
}
_TRUTHS = {"true": 1.0, "false": 0.0}
_SPACES = " \u00a0\u2009\u202f"
OTHER_MARK = {".": ",", ",": "."}

# These patterns are also run by polars, so they keep to what its regular expressions share with Python's.
_BEFORE, _AFTER = f'^[{_SPACES}"]*([<>]=?|[≤≥])?[{_SPACES}]*[-+−]?', f'[{_SPACES}]*%?[{_SPACES}"]*$'
_PLAIN = re.compile(r"[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?|inf|infinity)", re.IGNORECASE)
_PARTS = rf"([<>]=?|[≤≥]|)[{_SPACES}]*([-+]?)([0-9.,'’{_SPACES}eE+-]+?)[{_SPACES}]*(%?)"
_GROUPS = (
    rf"([1-9][0-9]{{0,2}}([,'’{_SPACES}])[0-9]{{3}}(\2[0-9]{{3}})*|[1-9][0-9]?(,[0-9]{{2}})+,[0-9]{{3}})(\.[0-9]*)?"
)
_SWAPPED = str.maketrans(OTHER_MARK)


def in_doubt(marks: str = ".,") -> str:
    """A pattern for a number such as 1,234, whose mark could stand before decimals or between thousands."""
    return f"{_BEFORE}[1-9][0-9]{{0,2}}[{marks}][0-9]{{3}}{_AFTER}"


def showing(marks: str) -> str:
    """A pattern for a number that, unless it is in doubt, shows the decimal mark to be one of these."""
    forms = (
        f"(([0-9][0-9{OTHER_MARK[mark]}'’{_SPACES}]*)?[{mark}][0-9]+|[0-9]+[{mark}])([eE][-+]?[0-9]+)?"
        f"|[1-9][0-9]{{0,2}}([{OTHER_MARK[mark]}][0-9]{{3}}){{2,}}"
        for mark in marks
    )
    return f"{_BEFORE}({'|'.join(forms)}){_AFTER}"


def numeral(cell: str, mark: str) -> Numeral | None:
    """`mark` is the decimal mark, so the other of the point and the comma can only stand between thousands."""
    text = cell.strip().strip('"').strip().replace("−", "-")
    text = text if mark == "." else text.translate(_SWAPPED)
    if _PLAIN.fullmatch(text):
        return Numeral(float(text))
    if text.casefold() in _TRUTHS:
        return Numeral(_TRUTHS[text.casefold()], Form.TRUTH)
    if not (parts := re.fullmatch(_PARTS, text)):
        return None
    bound, sign, digits, percent = parts.groups()
    form = Form.PLAIN
    if re.fullmatch(_GROUPS, digits):
        digits, form = re.sub("[^0-9.]", "", digits), Form.GROUPED
    if percent:  # Dividing a float by 100 would round twice, and 0.7% would not tie with a cut at 0.7%.
        digits, form = digits + "e-2", Form.PERCENTAGE
    return Numeral(float(sign + digits), form, _BOUNDS[bound]) if _PLAIN.fullmatch(sign + digits) else None
