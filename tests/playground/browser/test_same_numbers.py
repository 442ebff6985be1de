"""In a browser NumPy's plain integers have 32 bits, so large counts could overflow there and nowhere else."""

import random

import pytest

from bayesdsl.frontends.session import new_interpreter
from bayesdsl.limits import ROWS_IN_A_NOTEBOOK
from bayesdsl.render.html import answer_html
from bayesdsl.source import Source
from playground.driving.chromium import settle
from tests.playground.browser.visitor import Visitor

# Each has more pairs of a positive and a negative than 32 bits can count, and the last has more people too.
FILES = {"rows": (100_000, 1), "counts": (300, 10**5), "crowds": (300, 10**10)}
QUERIES = [
    "auc(D.x); ci(auc(D.x)); auc(D.x, max_p2=.2); ci(auc(D.x) - auc(D.y))",
    "average_precision(D.x)",
    "compare D.x, D.y",
    "evaluate D.x >= 3",
    "compare D.x >= 3, D.y >= 3",
    "ci(ppv(D.x >= 3 and D.y >= 3))",
    "ci(mcc(D.x >= 3) - mcc(D.y >= 3))",
    "maximize youden(D.x >= c) for c",
    "maximize youden(D.level >= a and D.other >= b) for a, b",
    "solve ppv(D.level >= c) > .2 for c",
    "cuts D.level; bands D.level; breakeven D.level",
    "cuts D.x",
    "zones D.x: ppv=.3 npv=.95",
    "auc(D.x) by D.level; auc(D.x) among D.y > 1",
    "scale S: score=D.x * 100000 + D.y; auc(S)",
    "ppv(select(D.level >= 2, 10%))",
    "costs fp=1 fn=9; best D.level >= 2, D.other >= 2",
    "validate resamples=20: maximize youden(D.level >= c) for c",
    "plot roc(D.x); plot D.level",
]


def table(rows, most):
    draw, lines = random.Random(0), ["x,y,level,other,n,ill"]
    for _ in range(rows):
        ill = draw.random() < 0.5
        x, y = draw.gauss(2 + ill, 1), draw.gauss(2 + ill / 2, 1)
        lines.append(f"{x:.4f},{y:.2f},{round(x)},{round(y)},{draw.randint(1, most)},{int(ill)}")
    return "\n".join(lines)


@pytest.fixture(scope="module")
def analyst(browser, address, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for name, shape in FILES.items():
        (folder / f"{name}.csv").write_text(table(*shape))
    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        visitor = Visitor(context.new_page(), address).open("")
        visitor.page.set_input_files("#picker", list(folder.iterdir()))
        visitor.page.locator(".cm-line").nth(len(FILES) - 1).wait_for()
        settle(visitor.page)
        yield visitor, folder


@pytest.mark.parametrize("query", QUERIES, ids=lambda query: query[:24])
@pytest.mark.parametrize("name", FILES)
def test_large_data_give_the_same_answers_as_when_installed(analyst, name, query):
    visitor, folder = analyst
    count = "" if name == "rows" else 'count="n"'
    script = f'data D: file="{name}.csv" outcome="ill" {count}\npopulation P=10%\n{query}'
    visitor.write(script)
    assert visitor.status.text_content() == ""
    answers = new_interpreter().run(Source(script, folder=folder))
    installed = "".join(answer_html(each, ROWS_IN_A_NOTEBOOK) for each in answers)
    in_the_page, expected = visitor.page.evaluate(
        """(html) => [document, new DOMParser().parseFromString(html, "text/html")]
             .map((each) => [...each.querySelectorAll(".bayesdsl :is(p, tr, text)")].map((x) => x.textContent))""",
        installed,
    )
    assert in_the_page == expected
