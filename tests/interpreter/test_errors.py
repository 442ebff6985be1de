import pytest

from bayesdsl.errors import BayesError
from bayesdsl.frontends.session import new_interpreter
from bayesdsl.source import Source
from tests.support import printed

T = "test T: p1=.7 p2=.4; "
G = "scale G: bands=[350, 300, -inf] positives=[5, 3, 1] negatives=[1, 3, 5]; "


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("test T: p1=75 p2=.4", "75%"),
        ("test T: p1=0,75 p2=0,4", "0.75"),
        ("population N=10,000", "10000"),
        ("[10,000, 5,000]", "10000"),
        ("[1,500, 2,500]", "1500"),
        ("test T: sensitivity=92·0%", "92.0%"),
        ("population P=0·05", "0.05"),
        ("posttest(lr=4·5)", "4.5"),
        ("[0-4, 5-9]", "0 to 4"),
        ("test T: p1=83%-92%", "83% to 92%"),
        ("population N=10.000", "10000"),
        ("test T: p1=.9\nspecificity=.8", "comma"),
        ("test D-dimer: p1=.9", "D_dimer"),
        ("test T: TPR=.9", "sensitivity"),
        ("test T: LR+=5", "lr_positive"),
        ("test T: sensitivity 87%", "name=value"),
        ("test T: p1=88% (95% CI 83)", "81% to 94%"),
        ("population P=1 in 1000", "1/1000"),
        (T + "ppv(T, P=30%)", "at P=30%"),
        (T + "solve ppv(T) > .5 for specificity", "T.specificity"),
        (T + "compare T vs T", "comma"),
        ("sweep P for P from 1 to 10%", "% sign"),
        ("test T: p1=4 of 9, p2=1 of 9; ci(lr_positive(T), method='exact')", "Koopman"),
        ("50% of 200", "50% * 200"),
        ("9 of 5", "smaller"),
        ("P=.3", "population P="),
        ("P=.3 N=10", "population"),
        ("x = 3", "let"),
        ("1\n  - 2", "end of the line"),
        (T + "T\nthen T", "end of the line"),
        ("2P", "2*P"),
        ("(1 + 2", "never closed"),
        ("1 +", "stops"),
        ('"a', "never closed"),
        ("tset T: p1=.5", "tset is not a statement"),
        ("test T: sensitivty=.7", "sensitivity"),
        (T + "pvv(T)", "ppv"),
        (T + "ppv(t)", "did you mean T"),
        ("test T: p1=.7 p2=.4 specificity=.4", "specificity disagrees"),
        ("test T: p1=.7 recall=.7", "repeats"),
        ("test T: ppv=.8 npv=.9", "sample_P"),
        ("test T: lr_positive=5", "add a rate"),
        ("test T: lr_positive=5 lr_negative=2", "0 to 1"),
        ("test T: tp=5", "fn="),
        ("test or", "keyword"),
        ("let P = .3", "population"),
        ("costs fp=1", "fn="),
        (T + "hit_rate(T)", "accuracy"),
        (T + "T then T", "retest(T)"),
        (T + "T and T", "retest(T)"),
        (T + "T > .5", "ppv("),
        (T + "T then not T else T then T", "brackets"),
        (T + "ppv(T) at P=.5 - ppv(T)", "brackets"),
        (T + "ppv(T at P=.5)", "no effect"),
        (T + "test U; ppv(T) at U.p1=.5", "no effect"),
        (T + "solve ppv(T) > .5 for p", "did you mean P"),
        (T + "ppv(T) in ward", "no population"),
        (T + "ppv(T) at P=2", "0 to 1"),
        (T + "ppv(T) at T.ppv=.5", "worked out"),
        ("let a = 1; let b = a + 1; let a = b", "circular"),
        ("let f(x) = f(x)", "circular"),
        ("let f(x) = y", "not declared"),
        (T + "population P=ppv(T)", "circular"),
        ("assert 2/6 == .33", "1/3"),
        ("test T; assert ppv(T) >= P", "T.p1 = "),
        ("test T: p1=.7 p2=.2 cost=20; worthwhile(T) at P=.1", "costs fp=1"),
        (T + "ci(T.p1)", "counts"),
        ("ci(1 of 3) - ci(1 of 4)", "ci(a - b)"),
        ("ci(1 of 3, level=95)", "95%"),
        ("test T: p1=1 of 3, p2=1 of 9; ci(ppv(T))", "value for P"),
        (G + "p1(G >= 320)", "300 to 350"),
        (G + "p1(G > 300)", ">="),
        (G + "ppv(G)", "G >= 300"),
        ("scale F: upper_edges=[45, inf] positives=[7, 1] negatives=[1, 7]; p1(F < 45)", "<="),
        ("scale G: scores=[1, 2] positives=[1] negatives=[1, 2]", "one for each"),
        ("bayes([.5, .6], [.1, .2])", "add up"),
        ("test T: p1=.9 p2=.1; test U: p1=.9 p2=.1; dependence T, U: cov1=.2 cov2=0", "-0.01 to 0.09"),
        (
            ("test T: p1=.9 p2=.1; test U: p1=.9 p2=.1; dependence T, U: cov1=.09 cov2=0; p1(T and U) at T.p1=.99"),
            "impossible",
        ),
        ("test A; test B; test C; dependence A, B: correlation=.3; dependence B, C: correlation=.3", "one group"),
        ('data D: file="https://example.org/a.csv" outcome="y"', "not a local file"),
        (T + 'plot T as "f.py"', ".png"),
        (T + 'save "f.py"', ".bay"),
    ],
)
def test_a_mistake_is_told_what_to_type(text, advice):
    """These hints are the interpreter's own, which stand wherever no corrected line is found."""
    with pytest.raises(BayesError) as caught:
        list(new_interpreter().run(Source(text)))
    found = caught.value
    assert advice in f"{found.message} {found.hint}"
    assert found.span is not None


def test_an_error_gives_its_place_the_marked_source_and_a_hint():
    assert printed("1\ntest 检测: p1=75")[1] == (
        "case.bay:2:13: 检测.p1 must lie from 0 to 1, and 75 does not\n"
        "  test 检测: p1=75\n"
        "                ^^\n"
        "hint: did you mean: test 检测: p1=75%\n"
    )


def test_an_error_in_a_definition_blames_the_use_and_shows_the_cause():
    lines = printed("let x = .5\ntest T: p1=x\nlet x = 3\nT.p1")[1].split("\n")
    assert lines[0].startswith("case.bay:4:1:")
    assert "It comes from case.bay:2:12:" in lines


def test_a_script_is_parsed_whole_before_any_of_it_runs():
    assert printed("1 + 1\n2 +* 2")[0] == ""
    assert printed("1 + 1\nassert false\n2 + 2")[0] == "1 + 1 = 2\n"
