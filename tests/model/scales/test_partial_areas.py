"""The closed forms for part of the area under a curve, against quadrature."""

import math

import pytest
from scipy import integrate, special

from bayesdsl.model.scales.parametric import NormalCurves, ParametricScale, PowerLaw
from bayesdsl.model.scales.scale import Normal

LIMITS = [0, 1e-9, 1e-3, 0.1, 0.5, 0.97, 1 - 1e-9, 1]


def check(curves, is_reversed, sensitivity, steep):
    """`sensitivity` is a function of z(p2), and changes fast around the places in `steep`."""

    def height(t):
        return sensitivity(t) * math.exp(-t * t / 2) / math.sqrt(math.tau)

    for limit in LIMITS:
        end = min(max(special.ndtri(limit), -12), 12)
        points = [each for each in steep if -12 < each < end]
        expected = integrate.quad(height, -12, end, points=points, epsabs=1e-13 * limit + 1e-30, epsrel=1e-11)[0]
        found = ParametricScale("S", curves, is_reversed).area(None, limit)
        assert found == pytest.approx(expected, rel=1e-9, abs=1e-12 * limit)


@pytest.mark.parametrize("is_reversed", [False, True])
@pytest.mark.parametrize("sd", [1e-4, 0.2, 1.0, 1.5, 1e4])
@pytest.mark.parametrize("mean", [0.0, 0.7, 3.0, 50.0])
def test_two_normal_curves(mean, sd, is_reversed):
    curves, shift = NormalCurves("S", [Normal(mean, sd), Normal(0.0, 1.0)]), -mean if is_reversed else mean
    check(curves, is_reversed, lambda t: special.ndtr((shift + t) / sd), [side * sd - shift for side in (-8, 0, 8)])


@pytest.mark.parametrize("k", [1e-3, 0.3, 1.0, 40.0])
def test_the_power_law(k):
    check(PowerLaw("S", k, 0), False, lambda t: special.ndtr(t) ** k, [0])
    check(PowerLaw("S", k, 0), True, lambda t: -special.expm1(k * special.log_ndtr(-t)), [0])
