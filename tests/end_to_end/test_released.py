"""The examples and the docs' scripts of release 0.1.0 still give the values that it gave.

Never edit tests/stored: `scripts` are that release's own, and `answers.json` is what `facts` found in its output.
"""

import json
import re

import pytest

from tests.support import ROOT, printed

STORED = ROOT / "tests" / "stored"
ANSWERS = json.loads((STORED / "answers.json").read_text("utf-8"))
WORDING = ("text", "notes", "source", "tables", "series", "tree", "steps", "counted", "method")


def facts(value, path=""):
    """Each number, formula, truth and name in an answer, by its place. That release nested a list's items under ""."""
    if isinstance(value, list):
        return {key: x for place, each in enumerate(value) for key, x in facts(each, f"{path}/{place}").items()}
    if not isinstance(value, dict):
        return {path: value}
    value = value | value.get("", {})
    left_out = (*WORDING, "", "value" if value.get("value", 0) is None else "exact")
    return {key: x for name in value if name not in left_out for key, x in facts(value[name], f"{path}/{name}").items()}


def at_some_point(formula):
    def number(name):
        return name[0] if name[0] in ("min", "max") else str(sum(map(ord, name[0])) * 37 % 89 / 100 + 0.05)

    return eval(re.sub(r"[A-Za-z][\w.]*", number, formula).replace("^", "**"))


@pytest.mark.parametrize("name", ANSWERS)
def test_a_released_script_gives_the_same_values(name):
    path = STORED / "scripts" / name
    output, errors = printed(path.read_text("utf-8"), "json", path.parent)
    assert errors == ""
    for then, answer in zip(ANSWERS[name], map(json.loads, output.splitlines()), strict=True):
        now = facts(answer)
        # Intervals by simulation are now a little wider, as the changelog says.
        tolerance = 0.015 if "simulation" in answer.get("method", "") else 1e-9
        for key, value in then.items():
            if key.endswith("/exact") and now[key] != value:
                assert at_some_point(now[key]) == pytest.approx(at_some_point(value)), key
            else:
                assert now[key] == (pytest.approx(value, rel=tolerance) if isinstance(value, float) else value), key
