import pytest

from bayesdsl.frontends.session import new_interpreter
from bayesdsl.frontends.suggestions import suggestions
from bayesdsl.source import Source


@pytest.fixture
def environment(folder):
    (folder / "d.csv").write_text("y,x,site\n1,2,a\n0,1,b\n")
    interpreter = new_interpreter()
    list(interpreter.run(Source('test Mine; population ward: P=.1; data D: file="d.csv" outcome="y"')))
    return interpreter.environment


@pytest.mark.parametrize(
    ("typed", "offered", "withheld"),
    [
        ("", "evaluate", "then"),
        ("test V: p1=.5 ", "specificity=", "sensitivity="),
        ("population ", "N=", "p1="),
        ("ppv(", "Mine", "evaluate"),
        ("ppv(Mine ", "then", "Mine"),
        ("Mine.np", "npv", "ppv"),
        ("solve P > .5 ", "for", "where"),
        ("solve P > .5 for ", "Mine.p2", "ppv("),
        ("P in ", "ward", "Mine"),
        ("help hur", "hurdle", "Mine"),
        ("1 + yo", "youden(", "Mine"),
        ("auc(D.x) ", "among", "evaluate"),
        ("auc(D.x) b", "by", "bands"),
        ("auc(D.x) by ", "D.site", "then"),
        ("auc(D.x) among D.", "site", "ppv"),
        ("help am", "among", "Mine"),
        ('plot Mine title="a" ', "x_label=", "title="),
    ],
)
def test_suggestions_follow_the_grammar(environment, typed, offered, withheld):
    found = [each.text for each in suggestions(typed, environment).offers]
    assert offered in found and withheld not in found


def test_a_suggestion_replaces_the_begun_word_and_says_what_it_means(environment):
    typed, (offer,) = suggestions("1\ntest V: spec", environment, is_requested=False)
    assert (typed, *offer) == ("spec", "specificity=", "1 - p2", "field")
    assert not suggestions("test V: ", environment, is_requested=False).offers
