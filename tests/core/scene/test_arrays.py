import numpy as np
import pytest
from oldbones.core.scene.arrays import finite, first_occurrence


@pytest.mark.parametrize("count", [0, 1, 999, 1000, 30_000])
@pytest.mark.parametrize("stride", [1, -7, 1 << 32, 1 << 48])
def test_each_key_finds_where_it_first_stands(count, stride):
    keys = np.random.default_rng(count).integers(0, count // 2 + 1, count) * stride
    _, firsts, group = np.unique(keys, return_index=True, return_inverse=True)
    assert np.array_equal(first_occurrence(keys), firsts[group])


@pytest.mark.parametrize("count", [3, 30_000])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("wild", [np.nan, np.inf, -np.inf, 2e12, -3e38])
def test_only_wild_numbers_become_zero(count, dtype, wild):
    values = np.full(count, -9e11, dtype)
    assert finite(values) is values
    values[1] = wild
    assert np.array_equal(finite(values), np.where(np.arange(count) == 1, 0, values))
