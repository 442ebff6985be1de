import json
import random
import re
from fractions import Fraction

import pytest

from bayesdsl.model.plans.instruments import RateSymbol
from bayesdsl.model.vocabulary import Vocabulary
from bayesdsl.render.notations import Worded
from bayesdsl.symbolic.formula import compare, divide, substitute
from bayesdsl.symbolic.printing import written
from tests.support import ask, printed, value, words

WORDS = "test T: sensitivity=.75 specificity=.6; test V: sensitivity=.8 to .9; population P=.1\n"
LETTERS = "test T: p1=.75 q2=.6; test V: p1=.8 to .9; population P=.1\n"
QUESTIONS = ["evaluate T", "hurdle T then U", "derive ppv(T then V)", "evaluate [T, T]", "ppv(V)", "compare T, not T"]
IN_WORDS = Vocabulary(frozenset("T"), True)


@pytest.mark.parametrize("format_name", ["text", "markdown"])
@pytest.mark.parametrize("question", QUESTIONS)
def test_a_test_is_reported_in_the_words_that_declared_it(question, format_name):
    output, errors = printed(WORDS + question, format_name)
    assert not errors and not re.search(r"\b[pq](_\{)?[12]\b", output)
    assert re.search(r"\b[pq][12]\b", words(LETTERS + question))


@pytest.mark.parametrize("question", QUESTIONS)
def test_programs_get_the_same_whatever_the_words(question):
    first, second = (json.loads(printed(each + question, "json")[0]) for each in (WORDS, LETTERS))
    assert first == second


def test_a_table_keeps_its_columns_for_python():
    table = ask(WORDS + "evaluate [T, T]").table
    assert list(table.to_pandas()["p2"]) == list(table.to_polars()["p2"]) == [0.4, 0.4]


def test_the_questions_own_words_come_first():
    assert "T.p2 < " in words(WORDS + "solve ppv(T) > .5 for T.p2")
    assert "W.specificity > 8/9" in words("test W; population P=.1; solve ppv(W) > .5 for W.sensitivity")
    assert "A.sensitivity*B.p1" in words("test A: sensitivity=0 to 1; test B: p2=.1; derive p1(A and B)").replace(
        "·", "*"
    )


def test_a_formula_in_words_has_the_same_value():
    draw, rates = random.Random(1), [RateSymbol.named("T", among) for among in (0, 1)]

    def formula(depth):
        if not depth:
            return draw.choice([*rates, rates[1], 1 - rates[0], 1 - rates[1], *(Fraction(x, 4) for x in (1, 3, 9))])
        a, b = formula(depth - 1), formula(draw.randrange(depth))
        return draw.choice([a + b, a - b, b - a, a * b, divide(a, b * b + 1), -a])

    for _ in range(150):
        made = formula(draw.randint(0, 3))
        made = compare(draw.choice(["<", ">="]), made, Fraction(2, 5)) if draw.random() < 0.3 else made
        expected = substitute(made, dict(zip(rates, (Fraction(5, 7), Fraction(2, 11)), strict=True)))
        for text in (Worded(IN_WORDS).write(made), IN_WORDS.spelt(written(made))):
            assert not re.search(r"\.[pq][12]", text)
            assert value(f"test T: p1=5/7 p2=2/11; {text}") == expected, text
