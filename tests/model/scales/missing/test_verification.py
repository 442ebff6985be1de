"""Rows with no outcome, where a score decided who got one."""

import random
from fractions import Fraction as F

import pytest
from sklearn.metrics import roc_auc_score

from tests.support import error, table, value, words

COUNTED = 'data D: frame=rows outcome="y" count="n"; population P=.1; '
# Outcome, score and people. Of 429 who scored 1, 263 were verified, and of 221 who scored 0, 81.
SCANNED = [(1, 1, 231), (0, 1, 32), (None, 1, 166), (1, 0, 27), (0, 0, 54), (None, 0, 140)]
FOUND, ALARMS, MISSED, CLEARED = F(231 * 429, 263), F(32 * 429, 263), F(27 * 221, 81), F(54 * 221, 81)
SENSITIVITY = FOUND / (FOUND + MISSED)


def test_rates_are_begg_and_greenes():
    rows = table(*SCANNED, names="y a n")
    found = value(COUNTED + "let T = D.a >= 1; [p1(T), q2(T), sample_P(T)]", rows=rows)
    assert found == [SENSITIVITY, CLEARED / (CLEARED + ALARMS), (FOUND + MISSED) / 650]
    assert "306 of 650 people" in words(COUNTED + "evaluate D.a >= 1", rows=rows)


@pytest.mark.parametrize("query", ["ci(p1(D.a >= 1))", "ci(auc(D.a))", "validate maximize youden(D.a >= c) for c"])
def test_what_needs_plain_counts_is_refused_with_the_cause(query):
    assert "Who has an outcome depends on a" in error(COUNTED + query, rows=table(*SCANNED, names="y a n")).hint


def test_outcomes_that_are_missing_evenly_leave_plain_counts():
    rows = table((1, 1, 50), (0, 1, 20), (1, 0, 5), (0, 0, 88), (None, 0, 90), (None, 1, 70), names="y a n")
    assert value(COUNTED + "upper(ci(p1(D.a >= 1)))", rows=rows) == value("upper(ci(50 of 55))")


def test_each_group_is_corrected_by_its_own_losses():
    whole = [(1, 1, 40), (0, 1, 10), (1, 0, 10), (0, 0, 40)]
    rows = table(*((*x, "partly") for x in SCANNED), *((*x, "wholly") for x in whole), names="y a n site")
    assert value(COUNTED + "p1(D.a >= 1) by D.site", rows=rows) == [SENSITIVITY, F(4, 5)]
    interval = 'upper(ci(p1(D.a >= 1))) among D.site == "wholly"'
    assert value(COUNTED + interval, rows=rows) == value("upper(ci(40 of 50))")


def test_scores_at_which_no_one_was_verified_are_refused_until_they_are_set_aside():
    rows = table((1, 2, 30), (0, 2, 10), (1, 1, 10), (0, 1, 50), (None, 0, 900), names="y a n")
    narrowed = "p1(D.a >= 2) among D.a >= 1"
    assert value(COUNTED + narrowed, rows=rows) == F(3, 4)
    assert "those 900 people" in error(COUNTED + narrowed + "; p1(D.a >= 2)", rows=rows).message
    assert "those 900 people" in error(COUNTED + "p1(D.a >= 2) among D.a >= 0", rows=rows).message


def screened(chance_of_an_outcome):
    """Everyone, and the file in which only some have an outcome. b goes with a, and has a few gaps of its own."""
    draw, everyone, seen = random.Random(2), [], []
    for _ in range(30_000):
        ill, shared = int(draw.random() < 0.2), draw.gauss(0, 0.8)
        a, b = (round(1.3 * ill + shared + draw.gauss(0, 0.6), 2) for _ in range(2))
        is_verified = draw.random() < chance_of_an_outcome(a)
        everyone.append((ill, a, b))
        others = (b if draw.random() < 0.97 else None, int(is_verified), int(is_verified and ill))
        seen.append((ill if is_verified else None, a, *others))
    return everyone, table(*seen, names="y a b biopsied treated")


@pytest.mark.parametrize(
    "chance_of_an_outcome",
    [lambda a: 0.95 if a >= 1 else 0.15, lambda a: min(max(0.4 + 0.25 * a, 0.1), 1), lambda a: 0.2 if 0 < a < 1 else 1],
)
def test_the_figures_of_the_whole_cohort_are_recovered(chance_of_an_outcome):
    everyone, rows = screened(chance_of_an_outcome)
    ill = [each for each in everyone if each[0]]
    expected = {
        "p1(D.a >= 1)": sum(a >= 1 for _, a, _ in ill) / len(ill),
        "p1(D.b >= 1)": sum(b >= 1 for _, _, b in ill) / len(ill),
        "p1(D.a >= .5 then D.b >= 1)": sum(a >= 0.5 and b >= 1 for _, a, b in ill) / len(ill),
        "p1(D.a + D.b >= 2)": sum(a + b >= 2 for _, a, b in ill) / len(ill),
        "auc(D.a) + 0*auc(D.b)": roc_auc_score([y for y, _, _ in everyone], [a for _, a, _ in everyone]),
    }
    for query, truth in expected.items():
        found = value(f'data D: frame=rows outcome="y" verified_by="a"; {query}', rows=rows)
        assert float(found) == pytest.approx(truth, abs=0.025)
    assert "biopsied and treated" in error('data D: frame=rows outcome="y"; p1(D.a >= 1)', rows=rows).message


def test_two_tests_that_both_decided_it_must_both_be_known():
    people = [(1, 1, 1, 40), (0, 1, 1, 60), (1, 1, 0, 40), (0, 1, 0, 400), (1, 0, 1, 5), (0, 0, 1, 195), (1, 0, 0, 1)]
    rows = table(*people, (0, 0, 0, 899), (None, 0, 0, 8100))
    assert "goes with b and a" in error(COUNTED + "p1(D.b >= 1)", rows=rows).message
    assert value(COUNTED + "[p1(D.a >= 1), p1(D.b >= 1)]", rows=rows) == [F(80, 95), F(45, 95)]
    named = 'data D: frame=rows outcome="y" count="n" verified_by={}; p1(D.b >= 1)'
    assert value(named.format('["a", "b"]'), rows=rows) == F(45, 95)
    assert value(named.format("[]"), rows=rows) == F(45, 86)


def test_a_group_holds_just_its_own_people_with_no_outcome():
    complete = [(*each, site) for site in range(15) for each in ((1, 1, 8), (1, 0, 2), (0, 1, 10), (0, 0, 80))]
    rows = table(*complete, (None, 0, 1900, 7), names="y a n site")
    for others in ("D.site != 7", "-D.site > -7", "band(D.site, [8, 0]) >= 8", "abs(2*D.site - 14) > 1"):
        assert value(COUNTED + f"p1(D.a >= 1) among {others}", rows=rows) == F(4, 5)


def test_a_group_of_the_deciding_test_keeps_its_plain_counts():
    _, rows = screened(lambda a: 1 if a >= 1 else 0.3)
    script = 'data D: frame=rows outcome="y"{}; ci(auc(D.b)) among D.a < 1'
    rows = {name: rows[name] for name in "yab"}
    assert value(script.format(""), rows=rows) == value(script.format(" verified_by=[]"), rows=rows)


def test_a_column_that_decided_it_is_named_though_the_test_does_not_go_with_it():
    old = [(1, 1, 90), (1, 0, 10), (0, 1, 10), (0, 0, 290)]
    young = [(1, 1, 4), (1, 0, 6), (0, 1, 8), (0, 0, 22), (None, 1, 108), (None, 0, 252)]
    rows = table(*((*x, "old") for x in old), *((*x, "young") for x in young), names="y a n age")
    assert "goes with age" in error(COUNTED + "p1(D.a >= 1)", rows=rows).message
    assert value(COUNTED + "p1(D.a >= 1) by D.age", rows=rows) == [F(9, 10), F(4, 10)]
    named = 'data D: frame=rows outcome="y" count="n" verified_by="age"; p1(D.a >= 1)'
    assert value(named, rows=rows) == F(90 + 40, 200)


def test_a_group_is_corrected_though_its_file_hides_the_need():
    big = [(1, 1, 560), (0, 1, 700), (1, 0, 140), (0, 0, 5600), (None, 1, 540), (None, 0, 2460)]
    small = [(1, 1, 20), (0, 1, 30), (1, 0, 4), (0, 0, 46), (None, 0, 150)]
    rows = table(*((*x, "big") for x in big), *((*x, "small") for x in small), names="y a n site")
    assert value(COUNTED + "p1(D.a >= 1) by D.site", rows=rows) == [F(4, 5), F(20, 36)]


def test_a_cut_from_other_rows_is_not_said_to_be_chosen_afresh():
    rows = table(*((*x, site) for x in SCANNED for site in "uv"), names="y a n site")
    script = COUNTED + 'let k = argmax youden(D.a >= c) for c among D.site == "u"; p1(D.a >= k) among D.site == "v"'
    assert value(script, rows=rows) == SENSITIVITY
    assert "afresh" not in words(script, rows=rows)


NAMED = 'data D: frame=rows outcome="y" count="n" verified_by={}; '


@pytest.mark.parametrize("label", ["c{}".format, int])
def test_each_of_many_centres_has_its_own_weight(label):
    whole = [(1, 1, 40), (0, 1, 40), (1, 0, 5), (0, 0, 115)]
    a_fifth = [(1, 1, 2), (0, 1, 4), (None, 1, 24), (1, 0, 6), (0, 0, 28), (None, 0, 136)]
    rows = table(*((*x, label(at)) for at in range(30) for x in (whole, a_fifth)[at % 2]), names="y a n centre")
    assert value(NAMED.format('"centre"') + "p1(D.a >= 1)", rows=rows) == F(40 + 5 * 2, 45 + 5 * 8)


def test_a_sum_that_may_have_decided_it_must_be_a_column():
    draw, people = random.Random(3), []
    for _ in range(3000):
        ill = int(draw.random() < 0.3)
        a, b = draw.gauss(ill, 1), draw.gauss(ill, 1)
        people.append((ill if a + b >= 1 or draw.random() < 0.3 else None, a, b, 1))
    assert "save that score" in error(COUNTED + "p1(D.a + D.b >= 1)", rows=table(*people)).hint


def test_a_small_grade_with_no_outcomes_does_not_vanish():
    rows = table((0, 1, 2000), (1, 1, 2), (None, 1, 6000), (0, 2, 1880), (1, 2, 38), (None, 3, 80), names="y a n")
    assert "those 80 people" in error(COUNTED + "p1(D.a >= 3)", rows=rows).message


def test_a_small_study_is_corrected_too():
    rows = table((1, 1, 9), (0, 1, 3), (1, 0, 2), (0, 0, 6), (None, 0, 22), names="y a n")
    assert value(COUNTED + "p1(D.a >= 1)", rows=rows) == 9 / (9 + 2 * F(30, 8))
    low = [(None if score % 2 else int(score < 8), score, 1) for score in range(40)]
    rows = table(*low, *((int(score < 71), score, 1) for score in range(60, 75)), names="y a n")
    assert value(NAMED.format('"a"') + "p1(D.a >= 60)", rows=rows) == F(11, 11 + 2 * 4)
    assert "taken to be like the rest" in words(COUNTED + "p1(D.a >= 60)", rows=rows)


def test_what_is_known_only_with_an_outcome_keeps_the_weights_of_the_file():
    flagged = [(1, 1, "early", 60), (1, 1, "late", 90), (0, 1, "none", 850)]
    cleared = [(1, 0, "early", 14), (1, 0, "late", 1), (0, 0, "none", 885)]
    rows = table(*flagged, *cleared, (None, 0, None, 8100), names="y a stage n")
    assert value(COUNTED + 'p1(D.a >= 1) among D.stage == "early"', rows=rows) == F(60, 60 + 140)
    assert value(COUNTED + 'q2(D.a >= 1) among D.stage != "late"', rows=rows) == F(8850, 9700)
    assert "goes with a" in error(COUNTED + 'p1(D.stage == "late")', rows=rows).message
    assert value(NAMED.format('"a"') + 'p1(D.stage == "late")', rows=rows) == F(100, 300)
    filled = table(*flagged, *cleared, (None, 0, "none", 8100), names="y a stage n")
    assert "blank" in error(NAMED.format('"a"') + 'p1(D.a >= 1) among D.stage == "early"', rows=filled).hint


@pytest.mark.parametrize("declared", [COUNTED, NAMED.format('"a"')])
def test_interval_cancers_do_not_stand_for_all_whom_the_screen_cleared(declared):
    rows = table((1, 1, 80), (0, 1, 420), (1, 0, 20), (None, 0, 9480), names="y a n")
    assert "fill it in" in error(declared + "p1(D.a >= 1)", rows=rows).hint
