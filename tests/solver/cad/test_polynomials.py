import math
import random
from fractions import Fraction
from itertools import product

import pytest

from bayesdsl.solver.cad.polynomials import factorised, ring_of, signs_on_box
from bayesdsl.symbolic.formula import UNIT

RING = ring_of(3)


def polynomial(draw):
    return RING({tuple(draw.randint(0, 2) for _ in range(3)): draw.choice([-3, -1, 1, 2, 5]) for _ in range(3)})


@pytest.mark.parametrize("seed", range(20))
def test_factors_multiply_back(seed):
    draw = random.Random(seed)
    whole = polynomial(draw) * polynomial(draw)
    content, factors = factorised(whole)
    assert len(factors) > 1 and math.prod(factors) * content == whole


def test_no_sign_that_occurs_on_the_box_is_ruled_out():
    grid, proved = list(product([Fraction(step, 4) for step in range(5)], repeat=3)), 0
    for seed in range(60):
        poly = polynomial(random.Random(seed))
        values = [
            sum(int(c) * math.prod(map(pow, point, powers, strict=True)) for powers, c in poly.items())
            for point in grid
        ]
        signs = signs_on_box(poly, [UNIT] * 3, [True] * 3, {})
        assert {(value > 0) - (value < 0) for value in values} <= signs
        proved += len(signs) < 3
    assert proved >= 15


def test_one_factor_is_one_key_however_it_was_found():
    x, y, z = RING.gens
    found = [factorised(poly)[1] for poly in ((x - 1) * (y - 1), (x - 1) * (z - 1), y - 1)]
    assert len({factor for factors in found for factor in factors}) == 3
