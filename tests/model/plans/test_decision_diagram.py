import random
from fractions import Fraction

from tests.support import ask, share, words


def chances_of_each_count(rates):
    chances = [Fraction(1)]
    for rate in rates:
        chances = [a * (1 - rate) + b * rate for a, b in zip([*chances, 0], [0, *chances], strict=True)]
    return chances


def test_a_long_vote_gives_the_chance_of_every_count():
    draw = random.Random(1)
    rates = [(share(draw), share(draw)) for _ in range(60)]
    declared = "".join(f"test T{at}: p1={p1} p2={p2}\n" for at, (p1, p2) in enumerate(rates))
    answer = ask(declared + f"evaluate at_least(25, {', '.join(f'T{at}' for at in range(60))}) at P=.1")
    positives, negatives = map(chances_of_each_count, zip(*rates, strict=True))
    assert answer["p1"] == sum(positives[25:]) and answer["q2"] == sum(negatives[:25])
    assert [row[1:3] for row in answer.tables["counts"].rows] == [
        list(x) for x in zip(positives, negatives, strict=True)
    ]


def test_votes_on_equal_results_keep_their_own_names():
    declared = "test A: p1=.8 p2=.1; test B: p1=.7 p2=.2; let C = A; let both = A and B; ppv(both) at P=.1; "
    assert "C and B are assumed independent" in words(declared + "ppv(C and B) at P=.1")
