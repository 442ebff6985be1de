import pytest

from tests import reference


@pytest.mark.parametrize("seed", [*range(60), 2409])
def test_a_random_program_agrees_with_a_count_of_every_kind_of_person(seed):
    reference.check(seed)
