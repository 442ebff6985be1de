import math
import random
import sys
from itertools import pairwise
from statistics import NormalDist
from xml.etree import ElementTree

import pytest

from bayesdsl.answers import Chart, Mark, Series
from bayesdsl.frontends.session import new_interpreter
from bayesdsl.render import svg
from bayesdsl.render.layout import PAGE_WIDTH, laid_out
from bayesdsl.render.layout.axes import Axis, traced
from bayesdsl.render.layout.scene import Dot, Label, text_width
from bayesdsl.source import Source
from tests.support import ask, error, printed, words

DECLARED = """test T: p1=.75 p2=.40; test U: p1=40 of 50 p2=5 of 50; population P=.1
scale S: positives=normal(1, 1) negatives=normal(0, 1)
scale G: scores=[1, 2, 3, 4, 5] positives=[3, 2, 2, 11, 33] negatives=[33, 6, 6, 11, 2]
"""
PICTURES = [
    "T", "T at P=.0001", "S", "G at P=.001", "roc(T)", "pr(S, G, T)", "pr(G) log=y", "zroc(G)",
    "roc(S, G, U) log=x", "tree(T)", "tree(T then U then retest(U))",
    "tree(uptake(65%) then T)", "influence ppv(U)", "ppv(T), npv(T) for P from 0 to 1", "x for x in [2]",
    "useful(T) for P from 0 to 1, T.p1 from 0 to 1", "x * 1e200, 1/x for x from -1e9 to 1e9",
    "1 + x/1e12 for x from 0 to 1", "exp(x) for x from -700 to 700 log=y",
]  # fmt: skip


def picture(text):
    return list(new_interpreter().run(Source(f"{DECLARED}plot {text}")))[-1].blocks[0]


def series(text):
    return {each.label: each.points for each in picture(text).series}


def texts(text):
    return list(ElementTree.fromstring(svg.element(picture(text))).itertext())


@pytest.mark.parametrize("text", PICTURES)
def test_everything_lies_inside_the_picture(text):
    scene = laid_out(picture(text), PAGE_WIDTH)
    for shape in scene.shapes:
        points = [shape[0]] if isinstance(shape, Dot | Label) else shape[0]
        if isinstance(shape, Label) and not shape.runs_upwards:
            (x, y), size = shape.place, text_width(shape.text, shape.is_bold)
            left = x - size * {"start": 0, "middle": 0.5, "end": 1}[shape.anchor]
            points = [(left, y), (left + size, y)]
        assert all(-0.1 <= x <= scene.width + 0.1 <= PAGE_WIDTH + 1 and 0 <= y <= scene.height for x, y in points), (
            shape
        )
    assert not printed(f"{DECLARED}plot {text}")[1]


def test_a_page_needs_no_matplotlib(monkeypatch, folder):
    for name in [name for name in sys.modules if name.startswith("matplotlib")] or ["matplotlib"]:
        monkeypatch.setitem(sys.modules, name, None)
    assert "<polyline" in printed(DECLARED + 'plot T as "t.svg"', "html")[0] and (folder / "t.svg").exists()


def test_a_point_is_drawn_where_the_ticks_say():
    chart = Chart("", "x", "y", [Series("y", [(1, 0), (100, 6), (1000, 10)], Mark.POINTS)], log_x=True)
    shapes = laid_out(chart, PAGE_WIDTH).shapes
    labels = {each.text: each.place for each in shapes if isinstance(each, Label)}
    x, y = [each.centre for each in shapes if isinstance(each, Dot)][1]
    assert x == pytest.approx(labels["100"][0]) and y == pytest.approx(labels["6"][1], abs=5)


def test_ticks_are_few_and_inside_the_axis():
    draw = random.Random(1)
    for _ in range(500):
        low = 10 ** draw.uniform(-20, 20)
        axis = Axis(low, low * (1 + 10 ** draw.uniform(-3, 9)), draw.random() < 0.5)
        ticks, wider = axis.ticks(6), axis.rounded_out(6)
        assert 2 <= len(ticks) <= 7 and all(map(axis.holds, ticks)) and wider.holds(axis.low) and wider.holds(axis.high)


def test_a_straight_line_bends_on_a_log_axis():
    (run,) = traced(Series("", [(0, 0), (1, 1)]), Axis(0.001, 1, True), Axis(0, 1))
    assert len(run) > 20 and [y for _, y in run] == pytest.approx([10 ** (3 * x - 3) for x, _ in run])


def test_every_level_is_named_even_if_its_name_is_long():
    levels = '["low risk on the first reading", "no result from the sample", "high risk on the first reading"]'
    shown = " ".join(texts(f"T; scale L: levels={levels} positives=[1, 4, 95] negatives=[969, 30, 1]; plot L"))
    assert "low risk on the first reading no result from the sample high risk on the first reading" in shown


def test_options_name_the_picture_and_its_axes():
    assert {"<a> & b", "$x$", "up"} <= set(texts('roc(T) title="<a> & b" x_label="$x$" y_label="up"'))
    assert "Who" in texts('tree(T) title="Who"') and "Who" in words(DECLARED + 'plot tree(T) title="Who"')
    assert r"\x1b \uffff" in texts('T title="\x1b \uffff"')
    assert "Chance" in texts('influence ppv(U) x_label="Chance"')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('tree(T) x_label="x"', "no effect"),
        ("influence ppv(U) log=true", "no effect"),
        ("T log=1", "which axes"),
        ("ppv(T) for P from 0 to 1 log=x", "cannot reach 0"),
        ("gain(T) for P from 0 to 1 log=y", "above 0"),
        ("T title=3", "text"),
        ("roc(T) log=x at T.p2=0", "above 0"),
    ],
)
def test_an_option_that_cannot_apply_is_an_error(text, message):
    assert message in error(f"{DECLARED}plot {text}").message


@pytest.mark.parametrize(
    ("text", "is_log"),
    [
        ("T", False),
        ("T at P=.001", True),
        ('T log="none" at P=.001', False),
        ("T log=true", True),
        ("ppv(T) for P from .0001 to .5", True),
        ("ppv(T) for P from .001 to .005", False),
        ("ppv(T) for T.p2 from .0001 to .5", False),
    ],
)
def test_a_rare_base_rate_gets_a_log_axis(text, is_log):
    assert picture(text).log_x is is_log and ("(log scale)" in words(f"{DECLARED}plot {text}")) is is_log


def test_a_log_axis_is_sampled_evenly():
    points = series("ppv(T) for P from .0001 to 1")["ppv(T)"]
    assert points[100] == (0.01, pytest.approx(0.0075 / (0.0075 + 0.396)))


def test_the_curves_of_a_scale_are_weighted_and_cross_at_the_best_cut():
    (_, positives), (_, negatives), (label, mark) = series("S").items()
    assert [y for _, y in positives] == pytest.approx([0.1 * NormalDist(1).pdf(x) for x, _ in positives], abs=1e-4)
    assert [y for _, y in negatives] == pytest.approx([0.9 * NormalDist().pdf(x) for x, _ in negatives], abs=1e-4)
    assert label.startswith("most accurate cut") and mark[0][0] == pytest.approx(1 / 2 + math.log(9))


def test_the_best_cut_on_ratings_lies_between_two_of_them():
    assert series("G")["most accurate cut: G >= 5"][0][0] == 4.5


def test_with_no_one_base_rate_the_curves_are_the_same_size():
    positives, negatives = series("S at P=.1 to .2").values()
    assert max(y for _, y in positives) == pytest.approx(max(y for _, y in negatives), rel=0.01)


def test_precision_is_drawn_in_steps_at_the_populations_base_rate():
    from sklearn.metrics import average_precision_score, precision_recall_curve

    weights = [0.1 * x / 51 for x in (3, 2, 2, 11, 33)] + [0.9 * x / 58 for x in (33, 6, 6, 11, 2)]
    rows = [1] * 5 + [0] * 5, [1, 2, 3, 4, 5] * 2
    precisions, recalls, _ = precision_recall_curve(*rows, sample_weight=weights)
    curve, point, chance = series("pr(G, T)").values()
    assert curve[1::2] == [pytest.approx(each) for each in zip(recalls[-2::-1], precisions[-2::-1], strict=True)]
    area = sum((b[0] - a[0]) * (a[1] + b[1]) / 2 for a, b in pairwise(curve))
    assert area == pytest.approx(average_precision_score(*rows, sample_weight=weights))
    assert point == [(0.75, pytest.approx(5 / 29))] and chance == [(0, 0.1), (1, 0.1)]


def test_ratings_from_two_normal_curves_lie_on_their_line():
    def counts(curve):
        return [round(1e7 * (curve.cdf(b) - curve.cdf(a))) for a, b in pairwise([-99, -1, 0, 1, 99])]

    scale = f"scale R: scores=[1, 2, 3, 4] positives={counts(NormalDist(2, 2))} negatives={counts(NormalDist())}"
    points, line, _ = series(f"T; {scale}; plot zroc(R)").values()
    assert sorted(x for x, _ in points) == pytest.approx([-1, 0, 1], abs=1e-4)
    assert [y for _, y in points + line] == pytest.approx([1 + x / 2 for x, _ in points + line], abs=1e-4)


def test_groups_share_one_chart_and_one_that_lacks_a_class_is_named(folder):
    (folder / "d.csv").write_text("y,x,site\n1,2,a\n0,1,a\n1,1,b\n0,2,b\n1,1,c\n")
    script = 'T; data D: file="d.csv" outcome="y"; plot roc(D.x) by D.site'
    assert list(series(script)) == ["a: D.x (area 1)", "b: D.x (area 0)", "chance"]
    assert 'Undefined for "c"' in words(f"{DECLARED}plot {script}")


@pytest.mark.parametrize("scores", [range(41), range(0, 310, 5), [x / 10 for x in range(97)]])
def test_a_histogram_of_evenly_spread_scores_is_flat(scores):
    rows = {"y": [0, 1] * len(scores), "x": [x for x in scores for _ in range(2)]}
    for series in ask('data D: frame=rows outcome="y"; plot D.x', rows=rows).to_json()["series"]:
        heights = [y for _, y in series["points"][1:-1]]
        assert heights == pytest.approx([1 / (len(scores) * scores[1])] * len(heights))


@pytest.mark.parametrize("score", ["inf", ">9"])
def test_a_histogram_says_whom_it_leaves_out(score):
    rows = {"y": [1, 1, 0, 0], "x": [score, "3", "2", "1"]}
    assert (
        ask('data D: frame=rows outcome="y"; plot D.x', rows=rows).to_json()["series"][0]["label"]
        == "positives (50% not drawn)"
    )


def test_a_plot_that_is_refused_leaves_the_file_as_it_was(folder):
    (folder / "roc.svg").write_text("mine")
    rows = {"y": [x % 2 for x in range(100)], "x": list(range(100)), "s": [None] * 50 + [x % 7 for x in range(50)]}
    assert (
        "false picture" in error('data D: frame=rows outcome="y"; plot roc(D.x, D.s) as "roc.svg"', rows=rows).message
    )
    assert (folder / "roc.svg").read_text() == "mine"
