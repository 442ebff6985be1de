"""What is chosen on some rows and used on others."""

import random
from fractions import Fraction as F

import pytest

from tests.support import error, table, value, words

VERIFIED = 'data D: frame=rows outcome="y" count="n"; population P=.1; '
PARTLY = table(
    *[(1, 3, 1, 45), (1, 3, 0, 5), (1, 2, 1, 1), (1, 2, 0, 4), (1, 2, None, 45), (0, 3, 1, 25), (0, 3, 0, 25)],
    *[(0, 2, 1, 1), (0, 2, 0, 39), (0, 2, None, 360), (0, 1, 0, 50), (0, 1, None, 450)],
)
SPLIT = table(
    *[("train", 1, 1, 45), ("train", 1, 0, 5), ("train", 0, 1, 2), ("train", 0, 0, 98)],
    *[("test", 1, 1, 10), ("test", 1, 0, 30), ("test", 0, 1, 30), ("test", 0, 0, 50)],
    names="split y a n",
)


def test_what_is_chosen_on_some_rows_is_never_scored_on_them_under_the_name_of_others():
    script = VERIFIED + 'population P=.2; let X = best D.a >= 1 among D.split == "train"; '
    assert value(script + 'p1(X) among D.split == "test"', rows=SPLIT) == F(10, 40)
    quota = VERIFIED + 'let X = top(D.a, .2) among D.split == "train"; p1(X) among D.split == "test"'
    assert "an inner among takes its place" in error(quota, rows=SPLIT).message


@pytest.mark.parametrize(
    "search",
    [
        "youden(D.a >= (argmax youden(D.a >= e) for e) then D.b >= c) for c",
        "ppv(select(band(D.a, [3, 2, 1]), r)) for r in [.1, .2]",
    ],
)
def test_validate_refuses_a_choice_that_the_people_left_out_would_make(search):
    assert "another choice" in error(VERIFIED + f"validate maximize {search}", rows=PARTLY).message


def test_a_cut_with_its_own_among_is_the_same_in_every_group():
    rows = table(
        *[("train", "A", 1, 8, 40), ("train", "A", 0, 6, 40), ("train", "B", 1, 4, 10), ("train", "B", 0, 2, 10)],
        *[("test", "A", 1, 8, 20), ("test", "B", 1, 4, 20)],
        names="split site y x n",
    )
    script = VERIFIED + 'let cut = argmax youden(D.x >= c) for c among D.split == "train"; '
    assert list(value(script + 'p1(D.x >= cut) among D.split == "test" by D.site', rows=rows)) == [1, 0]


def test_the_rows_of_a_choice_are_not_named_as_those_of_the_answer():
    script = VERIFIED + 'p1(D.a >= (argmax youden(D.a >= c) for c among D.split == "train"))'
    said = words(script, rows=SPLIT)
    assert "A choice in this was made among the 150 of 270" in said and "Among" not in said


def test_ans_keeps_its_own_rows_under_an_interval():
    script = VERIFIED + 'p1(D.a >= 1) among D.split == "train"; '
    found = value(script + 'ci(ans - p1(D.a >= 1)) among D.split == "test"', rows=SPLIT)
    assert found == value("ci(45 of 50 - 10 of 40)")
    whole = VERIFIED + 'p1(D.a >= 1); ci(ans - p1(D.a >= 1)) among D.split == "test"'
    assert "partly overlap" in error(whole, rows=SPLIT).message
    assert "taken as exact" in words("45 of 50; let old = ans; ci(10 of 40 - old)")


HELD_OUT = table(
    *[(split, sex, y, a, n) for split in ("train", "test") for sex in "fm" for y, a, n in ((1, 3, 20), (0, 1, 40))],
    *[("train", "f", 1, 2, 15), ("train", "f", 0, 2, 3), ("test", "f", 0, 2, 30), ("test", "m", 1, 2, 2)],
    ("train", "m", 0, 2, 9),
    names="split sex y a n",
)


def test_cuts_for_each_group_say_when_they_are_chosen_afresh():
    script = VERIFIED + 'let cuts = argmax youden(D.a >= c) for c by D.sex; p2(D.a >= cuts["f"])'
    assert "afresh" not in words(script, rows=HELD_OUT)
    assert "afresh" in words(script + ' among D.split == "train"', rows=HELD_OUT)


def test_a_solved_cut_that_is_tried_on_other_rows_has_their_plain_interval():
    script = VERIFIED + 'let k = upper(solve p1(D.a >= c) >= .9 for c) among D.split == "train"; '
    query = 'ci(p2(D.a >= k)) among D.split == "test"'
    assert value(script + query, rows=HELD_OUT) == value("ci(30 of 110)")
    assert "afresh" not in words(script + query, rows=HELD_OUT)


def test_a_choice_of_rows_is_allowed_for_like_any_other():
    draw = random.Random(4)
    rows = table(*((place % 2, draw.random(), place // 20) for place in range(200)), names="y x site")
    search = "(auc(D.x) among D.site == j) for j from 0 to 9 step 1"
    script = f'data D: frame=rows outcome="y"; let s = argmax {search}; '
    widened = value(script + f"ci(maximize {search})", rows=rows)
    assert value(script + "ci(auc(D.x) among D.site == s)", rows=rows) == widened
    assert value(script + "ci(auc(D.x)) among D.site == s", rows=rows) == widened
    assert f"{widened[0]:.1%} to" in words(script + "evaluate D.x among D.site == s", rows=rows)
    assert "flatter" in error(script + "chance(auc(D.x) > .5) among D.site == s", rows=rows).message


def test_many_areas_are_not_set_apart_by_chance():
    draw = random.Random(1)
    rows = {"y": [0, 1] * 50} | {f"x{place}": [draw.random() for _ in range(100)] for place in range(12)}
    script = 'data D: frame=rows outcome="y"; compare ' + ", ".join(f"D.x{place}" for place in range(12))
    said = words(script, rows=rows)
    assert 0 < said.count("Among 66 pairs") == 66 - said.count("cannot settle")


def test_bands_of_raw_scores_are_said_to_be_noise():
    rows = table(*((place % 2, place) for place in range(60)), names="y x")
    assert "noise" in words('data D: frame=rows outcome="y"; bands D.x', rows=rows)
    assert "noise" not in words('data D: frame=rows outcome="y"; bands band(D.x, [30, -inf])', rows=rows)


def test_advice_to_reverse_a_losing_score_is_not_given_of_the_winner():
    rows = table((1, 3, 4), (1, 1, 5), (1, 4, 3), (0, 2, 1), (0, 1, 2), (0, 3, 0), names="y u v")
    script = 'data D: frame=rows outcome="y"; maximize auc(D.u + k*D.v) for k in '
    assert "reversed" not in words(script + "[-1, 0, 1]", rows=rows)
    assert "reversed" in words(script + "[-2, -1]", rows=rows)


def noise(people):
    draw = random.Random(5)
    return table(*((x % 2, draw.randrange(6), draw.randrange(6), x // 40) for x in range(people)), names="y a b id")


@pytest.mark.parametrize("best", ["(maximize youden(D.a >= c) for c)", "max(youden(D.a >= 2), youden(D.a >= 4))"])
def test_a_mean_of_each_groups_own_best_has_no_interval(best):
    script = f'data D: frame=rows outcome="y"; ci(mean({best} by D.id))'
    assert "biased by a choice" in error(script, rows=noise(400)).message


def test_validate_does_not_let_those_left_out_choose_the_marker():
    script = 'data D: frame=rows outcome="y"; validate resamples=10: maximize {}'
    for cuts in ("c", "c in [1, 2, 3]"):
        assert (
            "choose again"
            in error(script.format(f"max(youden(D.a >= c), youden(D.b >= c)) for {cuts}"), rows=noise(80)).message
        )
    for honest in ("min(p1(D.a >= c), q2(D.a >= c)) for c", "youden([D.a, D.b][k] >= c) for k in [1, 2], c"):
        assert "On new cases" in words(script.format(honest), rows=noise(80))
