import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bayesdsl import Session
from bayesdsl.interpreter import manual, statements
from bayesdsl.syntax.ast import StatementKind
from bayesdsl.syntax.grammar import parser
from docs import build
from tests.support import ROOT, printed

PAGES = pytest.mark.parametrize("page", build.PAGES, ids=lambda page: page.stem)


@PAGES
def test_a_page_shows_what_its_snippets_print(page):
    assert page.read_text("utf-8") == build.current(page), "run python -m docs.build"


@PAGES
def test_its_other_snippets_run_and_its_links_lead_somewhere(page):
    text, names = page.read_text("utf-8"), {}
    for code in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(code, names)
    path = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for code in re.findall(r"```sh\n(?!python3 -m venv)(.*?)```", text, re.S):  # .ci/run installs as the README does.
        assert subprocess.run(["sh", "-ec", code], cwd=ROOT, env=path, capture_output=True, check=False).returncode == 0
    assert [link for link in re.findall(r"\]\(([^)#]+)", text) if not (page.parent / link).exists()] == []


def test_every_example_is_on_the_map():
    text = (ROOT / "docs" / "papers.md").read_text("utf-8")
    assert [path.name for path in (ROOT / "examples").glob("*.bay") if path.name not in text] == []


def test_the_grammar_and_the_table_have_the_same_statements():
    kinds = ("declaration", "query", "command", "_derivable")
    in_grammar = {rule.expansion[0].name for rule in parser.rules if rule.origin.name in kinds} - set(kinds)
    assert in_grammar == set(StatementKind) == {spec.kind for each in statements.SECTIONS.values() for spec in each}


@pytest.mark.parametrize("name", manual.ENTRIES)
def test_help_explains_every_name(name):
    output, errors = printed(f"help {name}")
    assert errors == "" and manual.ENTRIES[name].meaning in " ".join(output.split())


def test_the_tour_runs():
    session = Session()
    for step, (_, lines) in enumerate(manual.TOUR, 1):
        assert lines[-1] in repr(session.ask(f"tour {step}"))
        assert session.run("\n".join(lines))
