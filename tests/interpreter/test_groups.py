"""`among` and `by`, against scikit-learn on the same rows."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import recall_score, roc_auc_score

from bayesdsl import Session
from tests.support import ask, error, value, words

DATA = 'data D: frame=rows outcome="y"; population P=.2\n'


@pytest.fixture(scope="module")
def rows():
    draw = np.random.default_rng(3)
    y = draw.integers(2, size=400)
    return pd.DataFrame(
        {
            "y": y,
            "x": (draw.normal(y, 1) * 10).round(),
            "other": (draw.normal(y, 2) * 10).round(),
            "site": draw.choice(["s10", "s2", "s1"], 400),
            "arm": draw.choice(["a", "b"], 400),
            "age": draw.integers(20, 80, 400),
        }
    )


def area(rows):
    return roc_auc_score(rows.y, rows.x)


@pytest.mark.parametrize(
    ("condition", "query"),
    [
        ('D.site == "s1"', 'site == "s1"'),
        ('D.site != "s1" and D.age >= 40', 'site != "s1" and age >= 40'),
        ('D.site == "s1" or not 30 <= D.age < 60', 'site == "s1" or not 30 <= age < 60'),
        ("D.x > D.other", "x > other"),
    ],
)
def test_among_keeps_rows(rows, condition, query):
    assert value(DATA + f"auc(D.x) among {condition}", rows=rows) == pytest.approx(area(rows.query(query)))


def test_by_gives_each_group_in_natural_order(rows):
    answer = ask(DATA + "auc(D.x) by D.site, D.arm", rows=rows)
    labels = [f"{site}, {arm}" for site in ("s1", "s2", "s10") for arm in "ab"]
    expected = {", ".join(key): area(own) for key, own in rows.groupby(["site", "arm"])}
    assert answer["labels"] == labels
    assert answer.value == pytest.approx([expected[each] for each in labels])


def test_by_a_comparison_and_by_bands(rows):
    halves = [area(rows[rows.age >= 50]), area(rows[rows.age < 50])]
    assert value(DATA + "auc(D.x) by D.age >= 50", rows=rows) == pytest.approx(halves)
    assert value(DATA + "auc(D.x) by band(D.age, [50, 0])", rows=rows) == pytest.approx(halves[::-1])


def test_they_nest_and_reach_through_names_and_functions(rows):
    expected = [area(rows[(rows.arm == arm) & (rows.age > 30)]) for arm in "ab"]
    for text in (
        "auc(D.x) among D.age > 30 by D.arm",
        "let a = auc(D.x) among D.age > 30; a by D.arm",
        "let f(scale) = auc(scale) by D.arm; f(D.x) among D.age > 30",
    ):
        assert value(DATA + text, rows=rows) == pytest.approx(expected)


def test_a_cut_chosen_on_one_part_is_tried_on_another(rows):
    first, second = rows[rows.arm == "a"], rows[rows.arm == "b"]
    cut = max(
        sorted(set(first.x)), key=lambda c: (first.x[first.y == 1] >= c).mean() - (first.x[first.y == 0] >= c).mean()
    )
    text = 'let cut = argmax youden(D.x >= c) for c among D.arm == "a"; p1(D.x >= cut) among D.arm == "b"'
    assert value(DATA + text, rows=rows) == pytest.approx(recall_score(second.y, second.x >= cut))


def test_a_paired_difference_is_matched_by_label(rows):
    pairs = rows.groupby(["site", "arm"]).apply(area).unstack()
    text = 'let a = (auc(D.x) by D.site) by D.arm; ci(mean(a["a"] - a["b"]))'
    assert value(DATA + text, rows=rows) == pytest.approx(stats.ttest_rel(pairs.a, pairs.b).confidence_interval())


def test_a_label_that_one_list_lacks_is_undefined(rows):
    text = '(auc(D.x) by D.site among D.site != "s1") - (auc(D.x) by D.site)'
    answer = ask(DATA + text, rows=rows)
    assert dict(zip(answer["labels"], answer.value, strict=True)) == {"s1": None, "s2": 0, "s10": 0}


def test_sum_and_median(rows):
    assert value("median([5, 1, 4, 2]) + 100 * median(7, 1, 3) + 1000 * sum([1, 2])") == 3303
    assert value("unknown x; median([x, .2, .6]) at x=.9") == pytest.approx(0.6)


@pytest.mark.parametrize(
    "query",
    [
        "evaluate D.x >= 5",
        "evaluate D.x",
        "table D.x >= 5",
        "hurdle D.x >= 0 then D.other >= 5",
        "breakeven D.x >= 5",
        "breakeven D.x",
        "compare D.x, D.other",
        "compare D.x >= 5, D.other >= 5",
        "best D.x >= 5, D.other >= 5",
        "cuts D.x",
        "bands band(D.x, [0, -inf])",
        "zones D.x: ppv=.5 npv=.95",
        "solve p1(D.x >= c) > .5 for c",
        "maximize youden(D.x >= c) for c",
        "validate resamples=50: maximize youden(D.x >= c) for c",
        "influence ppv(D.x >= 5)",
        "derive ppv(D.x >= 5)",
        "sweep p1(D.x >= c) for c in [0, 5]",
        "ci(auc(D.x))",
    ],
)
def test_each_report_gives_what_a_file_of_that_group_alone_would(rows, query):
    alone = ask(DATA + query, rows=rows[rows.arm == "b"]).to_json()
    among = ask(DATA + query + ' among D.arm == "b"', rows=rows).to_json()
    by = ask(DATA + query + " by D.arm", rows=rows).to_json()
    assert among.get("tables") == alone.get("tables")
    facts = {key: each for key, each in alone.items() if key not in ("line", "source", "text", "notes", "tables")}
    assert facts.items() <= among.items()
    assert by["labels"] == ["a", "b"]
    assert by["items"][1] == facts


def test_a_group_that_lacks_a_class_does_not_stop_the_rest():
    rows = {"y": [1, 1, 0, 0, 1, 1], "x": [4, 2, 3, 1, 5, 1], "site": list("aaaabb")}
    assert value(DATA + "[auc(D.x), p1(D.x >= 2)] by D.site", rows=rows) == [[0.75, 1], [None, 0.5]]
    assert value(DATA + "se(auc(D.x) by D.site)", rows=rows)[1] is None
    assert "no negatives" in words(DATA + "breakeven D.x by D.site", rows=rows)


def test_rows_with_no_group_are_counted_out():
    rows = {"y": [1, 1, 0, 0, 1], "x": [4, 2, 3, 1, 5], "site": ["a", "a", "a", "a", None]}
    assert "Left out 1 of 5 people" in words(DATA + "auc(D.x) by D.site", rows=rows)
    assert "Left out 1 of 5 people" in words(DATA + 'auc(D.x) among D.site != "a" or D.x < 5', rows=rows)
    assert "Left out" not in words(DATA + 'auc(D.x) among D.site == "a" or D.x >= 5', rows=rows)


def test_parts_that_are_apart_are_independent_and_the_same_part_is_paired(rows):
    session = Session()
    session.run(DATA + 'let a = auc(D.x) among D.arm == "a"; let b = auc(D.x) among D.arm == "b"', rows=rows)
    first, second, both = (session.ask(f"se({each})").value for each in ("a", "b", "a - b"))
    assert both == pytest.approx(np.hypot(first, second))
    paired = value(DATA + "se(auc(D.x) - auc(D.other))", rows=rows[rows.arm == "a"])
    assert session.ask('se(a - (auc(D.other) among D.arm == "a"))').value == pytest.approx(paired)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('test T: p1=.8 p2=.1; ppv(T) among D.arm == "a"', "no effect"),
        ("test T: p1=.8 p2=.1; evaluate T by D.arm", "no effect"),
        ("test T: p1=.8 p2=.1; auc(D.x) among T", "does not pick out rows"),
        ("auc(D.x) among D.age > 200", "no one has"),
        ("(auc(D.x) by D.age)[21]", "label or its place"),
        ('ppv((D.x >= 1 among D.arm == "a") then D.other >= 1)', "joint rates are not known"),
        ('ci(auc(D.x) - (auc(D.x) among D.arm == "a"))', "overlap"),
    ],
)
def test_what_has_no_meaning_says_why(rows, text, cause):
    assert cause in error(DATA + text, rows=rows).message


@pytest.mark.parametrize(("training", "testing"), [('D.arm == "a"', 'D.arm == "b"'), ("D.age < 50", "D.age >= 50")])
def test_a_cut_that_was_chosen_on_other_rows_does_not_widen_an_interval(rows, training, testing):
    text = DATA + f"let cut = argmax p1(D.x >= c) - 1.01*p2(D.x >= c) for c among {training}\n"
    cut, query = value(text + "cut", rows=rows), "ci(p1(D.x >= cut)) among "
    assert value(text + query + testing, rows=rows) == value(DATA + query + testing, rows=rows, cut=cut)
    assert value(text + query + training, rows=rows)[0] < value(DATA + query + training, rows=rows, cut=cut)[0]


def test_the_same_rows_are_paired_however_they_were_picked(rows):
    text = 'se((auc(D.x) by D.arm)["a"] - (auc(D.other) among D.arm != "b"))'
    assert value(DATA + text, rows=rows) == value(DATA + "se(auc(D.x) - auc(D.other))", rows=rows[rows.arm == "a"])


def test_small_groups_do_not_hide_a_later_stage(rows):
    staged = rows.assign(other=rows.other.where(rows.x > 5))
    assert "later stage" in error(DATA + "auc(D.x) - auc(D.other) by D.age", rows=staged).hint


def test_means_are_paired_on_the_groups_that_they_share(rows):
    rows = rows.assign(k=rows.age % 8)
    pairs = rows.groupby(["k", "arm"]).apply(area).unstack()
    a, b = pairs.a.to_numpy(), pairs.b.to_numpy()[1:]
    shared = ((a[1:] - a.mean()) * (b - b.mean())).sum() / np.sqrt(8 * 7 * 7 * 6)
    text = 'let a = (auc(D.x) by D.k) by D.arm; let b = auc(D.x) by D.k among D.arm == "b" and D.k > 0\n'
    error_ = np.sqrt(a.var(ddof=1) / 8 + b.var(ddof=1) / 7 - 2 * shared)
    assert value(DATA + text + 'se(mean(a["a"]) - mean(b))', rows=rows) == pytest.approx(error_)
    assert '"0"' in error(DATA + text + 'ci(mean(a["a"] - b))', rows=rows).message


def test_a_mean_has_an_interval_where_its_groups_have_none(rows):
    each = list(map(float, value(DATA + "average_precision(D.x) by D.site", rows=rows)))
    expected = stats.ttest_1samp(each, 0).confidence_interval()
    assert value(DATA + "ci(mean(average_precision(D.x) by D.site))", rows=rows) == pytest.approx(expected)


def test_a_plot_takes_its_settings_before_its_options(rows):
    answer = ask(DATA + 'plot roc(D.x) by D.arm title="Arms"', rows=rows).to_json()
    assert [each["label"][:2] for each in answer["series"]][:2] == ["a:", "b:"]
    assert (
        ask('test T: p1=.8 p2=.1; plot tree(T) at P=.01 title="a"').to_json()["tree"]["branches"][0]["count"]["value"]
        == 100
    )


def test_each_group_compares_every_pair_of_scales():
    scores = {name: [(place * step) % 7 for place in range(16)] for name, step in (("a", 1), ("b", 2), ("c", 3))}
    rows = {"y": [0, 1] * 8, "site": ["n"] * 8 + ["s"] * 8, **scores}
    assert words('data D: frame=rows outcome="y"; compare D.a, D.b, D.c by D.site', rows=rows).count("DeLong's") == 6


def test_each_part_of_a_wide_table_names_its_group_and_its_row():
    rows = {"y": [0, 1] * 8, "site": ["n"] * 8 + ["s"] * 8, "a": [(3 * place) % 7 for place in range(16)]}
    cuts = ", ".join(f"D.a >= {cut}" for cut in range(1, 7))
    text = words(f'data D: frame=rows outcome="y"; population P=.2; compare {cuts} by D.site', rows=rows)
    assert text.count("Measure") > 1


SITES = {"y": [1] * 4, "site": [1, 1, 2, 2], "x": [1, 1, 1, 0]}
BY_SITE = 'data D: frame=rows outcome="y" positive=1; let k=1; population b: P=.3 k=2; population a: P=.3 k=1; '


@pytest.mark.parametrize("ending", ["in b", "at k=2"])
def test_among_sees_what_the_query_sets(ending):
    assert value(f"{BY_SITE}p1(D.x >= 1) among D.site == k {ending}", rows=SITES) == 0.5


def test_among_beside_by_sees_the_population():
    assert list(value(f"{BY_SITE}p1(D.x >= 1) among D.site == k by D.x >= 0 in b", rows=SITES)) == [0.5]


def test_each_subgroup_keeps_its_own_rows():
    script = BY_SITE + "population mix=[a, b] shares=[.5, .5]; "
    assert value(script + "test T: p1=(p1(D.x >= 1) among D.site == k); p1(T)", rows=SITES) == 0.75
    assert "differs between" in error(script + "p1(D.x >= 1) among D.site == k", rows=SITES).message


def test_a_cut_at_a_long_score_is_given_whole():
    rows = {"y": [1, 0], "s": [0.6123712345678901, 0.1]}
    assert "0.6123712345678901" in words('data D: frame=rows outcome="y"; solve p1(D.s >= c) >= .8 for c', rows=rows)
