"""A rule that the counts chose is not flattered by them."""

import pytest

from tests.support import ask, error, value, words


def noise(bands):
    """Both classes were drawn from one flat distribution."""
    positives = [16, 15, 26, 25, 24, 18, 17, 11, 25, 23, 3, 4, 5, 6][:bands]
    negatives = [22, 24, 17, 16, 22, 23, 26, 13, 18, 19, 6, 5, 4, 3][:bands]
    scale = f"scale G: scores={list(range(bands))} positives={positives} negatives={negatives}; "
    return scale + "population P=.5; costs fp=1 fn=1; let plan = best G; "


@pytest.mark.parametrize("measure", ["saving(plan)", "youden(select(G, 50%))"])
def test_bands_that_were_picked_from_noise_are_not_shown_to_help(measure):
    assert value(noise(10) + f"ci({measure})")[0] < 0
    assert "chose among" in error(noise(14) + f"ci({measure})").message


def test_a_report_on_bands_that_were_picked_allows_for_that():
    assert "cannot settle" in words(noise(10) + "evaluate plan")
    assert ask(noise(14) + "evaluate plan")["intervals"] == {}


def test_best_doubts_a_plan_that_it_picked_from_noise():
    assert "cannot settle" in words(noise(10) + "best G")


def test_a_search_says_when_its_cuts_cannot_set_apart_those_past_a_limit():
    rows = {"y": [1, 0, 1, 0, 0], "v": [">100", "100", "80", "20", "20"]}
    script = 'data D: frame=rows outcome="y"; population P=.1; maximize accuracy(D.v {} c) for c'
    assert "past a limit" in words(script.format(">="), rows=rows)
    assert "past a limit" not in words(script.format(">"), rows=rows)


def test_the_highest_cut_that_meets_a_target_on_some_rows_is_one_cut_for_every_group():
    rows = {"y": [1, 1, 0, 0] * 2, "part": ["train"] * 4 + ["test"] * 4, "site": list("abababab")}
    rows |= {"x": [20, 10, 5, 5] * 2, "n": [45, 5, 50, 50] * 2}
    script = """data D: frame=rows outcome="y" count="n"
    let cut = maximize c where p1(D.x >= c) >= .9 among D.part == "train"
    p1(D.x >= cut) among D.part == "test" by D.site"""
    assert list(value(script, rows=rows)) == [1, 0]


def test_a_cut_on_curves_that_are_fitted_to_each_group_is_said_to_be_chosen_afresh():
    rows = {"y": [1, 1, 0, 0] * 2, "site": list("aaaabbbb"), "x": [3, 5, 1, 3, 6, 8, 3, 5]}
    script = 'data D: frame=rows outcome="y"; let cut = argmax youden(fit_normal(D.x) >= c) for c; '
    assert "afresh" in words(script + "p1(D.x >= cut) by D.site", rows=rows)


def test_the_best_of_six_coin_flips_is_not_shown_to_beat_chance():
    tests = "".join(f"test T{place}: tp=52 fn=48 fp=50 tn=50; " for place in range(6))
    assert value(tests + f"ci(max({', '.join(f'youden(T{place})' for place in range(6))}))")[0] < 0


def test_a_gap_between_the_largest_and_the_least_may_be_none():
    tests = "test A: p1=80 of 100; test B: p1=79 of 100; "
    assert value(tests + "ci(max(p1(A), p1(B)) - min(p1(A), p1(B)))")[0] <= 0
    assert value(tests + "ci(min(p1(A), p1(B)) / max(p1(A), p1(B)))")[1] >= 1


def test_a_max_that_rests_on_one_estimate_is_no_choice():
    script = "test A: p1=45 of 50 p2=10 of 100; population P=20 of 100; "
    assert value(script + "ci(accuracy(A) - max(P, Q))") == pytest.approx(value(script + "ci(gain(A))"), abs=0.001)


def test_a_cut_from_other_rows_is_judged_as_if_it_were_written_out():
    rows = {"y": [1] * 8 + [0] * 2, "part": ["train", "test"] * 5, "x": [1, 0, 2, 2, 3, 3, 4, 4, 0, 0]}
    script = 'data D: frame=rows outcome="y"; let k = maximize c where p1(D.x >= c) >= .9 among D.part == "train"; '
    found, written = (value(script + f'ci(p1(D.x >= {x})) among D.part == "test"', rows=rows) for x in ("k", 1))
    assert found == written
