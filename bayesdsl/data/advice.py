"""What to do about a cell that is not a number. Only a cell that plainly says "no value" is offered as missing.

Any other may be a result, often an extreme one, and leaving those people out would bias every answer.
"""

import re

from bayesdsl.data.numerals import OTHER_MARK, numeral

_AS_A_LIMIT = "write it with the limit, as in <0.5 or >100"
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NO_VALUE = (
    r"[.?*_/–—-]+|\.[a-z]|#n/?a|<na>|\\n|n\.a\.?|null|nat|missing|unk(nown)?|no data"
    r"|not (available|applicable|done|measured|recorded|tested)"
)
_BY_SHAPE = [
    (_NO_VALUE, 'if it means that there is no value, add missing="{cell}"'),
    (r"#.*|err:\d+", "it is a spreadsheet's error: correct the formula, and save the file again"),
    (
        r"[<>≤≥]\D*|n\.?d\.?|bd?l[dq]?|bql|[lu]?lo[dq]|trace|.*(detect|below|above|less than|more than|too ).*",
        f"if it is past what can be measured, {_AS_A_LIMIT}",
    ),
    (
        rf"\d+([-/.])\d+\1\d+([ t].*)?|\d+:\d\d(:[\d.]+)?|\d+[-. ]+{_MONTH}.*|{_MONTH}[-. ]+\d+",
        "it looks like a date or a time; if a spreadsheet made it from a number, format the column and type it again",
    ),
    (r"[\d.,]+ *(-|–|to) *[\d.,]+", "give one number for each row, or order the bands with scale X: score= levels="),
    (r"[\d.,]+\+", "if it means this much or more, write it as in >=10"),
    (r"\d+ *[/:] *\d+", "write a ratio as one number"),
    (r"\([\d.,]+\)|[\d.,]+-", "write a negative number with a minus sign before it"),
    (
        r"[$€£¥] *-?[\d.,]+|-[$€£¥][\d.,]+|[<>≤≥=+ -]*[\d.,]+ *[^\d\s.,].*",
        "save the number alone, with its unit or remark in the header or in another column",
    ),
]


def means_no_value(cell: str) -> bool:
    return bool(re.fullmatch(_NO_VALUE, cell, re.IGNORECASE))


def advice_on(cell: str, mark: str, is_among_words: bool) -> str:
    if numeral(cell, OTHER_MARK[mark]):
        return f'the decimal mark here is "{mark}"; use one kind in a column, and name it with decimal= if need be'
    hint = next((hint for shape, hint in _BY_SHAPE if re.fullmatch(shape, cell[:100], re.IGNORECASE)), None)
    if is_among_words and not (hint and re.search(r"\d", cell)):
        return 'for a column of labels, write D.x == "label", or order them with scale X: score=D.x levels=[...]'
    return hint.format(cell=cell) if hint else f"correct it; if it is past what can be measured, {_AS_A_LIMIT}"
