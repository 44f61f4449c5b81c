from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clonedecon.data import InputError
from clonedecon.metrics import (
    ancestry_confusion,
    ancestry_error,
    ancestry_error_by_relation,
    cluster_agreement,
    genotype_error,
    prevalence_error,
    proportion_error,
    read_rate_error,
)


@st.composite
def truth_and_estimate(draw):
    """Genotypes and proportions twice over, with few loci so that matchings often tie."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n_loci, n_samples = draw(st.integers(2, 12)), draw(st.integers(1, 3))
    arrays = []
    for n_clones in draw(st.integers(1, 4)), draw(st.integers(0, 5)):
        arrays.append(rng.integers(0, 2, (n_loci, n_clones)))
        arrays.append(rng.dirichlet(np.ones(n_clones + 1), n_samples).T[1:])
    return arrays


def relations_of_all_pairs(genotypes):
    def relation(a, b):
        return "same" if a == b else "ancestor" if a > b else "descendant" if a < b else "neither"

    carriers = [set(np.flatnonzero(row)) for row in genotypes]
    return [relation(*pair) for pair in permutations(carriers, 2)]


def count_pairs(truth, estimate):
    return Counter(zip(*map(relations_of_all_pairs, (truth, estimate)), strict=True))


@given(truth_and_estimate())
def test_matched_errors_equal_the_best_permutation(arrays):
    true_genotypes, true_proportions, genotypes, proportions = arrays
    width = max(len(true_proportions), len(proportions))
    true_columns, true_rows, columns, rows = (
        np.vstack([matrix, np.zeros((width - len(matrix), matrix.shape[1]))])
        for matrix in (true_genotypes.T, true_proportions, genotypes.T, proportions)
    )
    wrong_entries, distance = min(
        ((true_columns != columns[order]).sum(), abs(true_rows - rows[order]).sum())
        for order in map(list, permutations(range(width)))
    )
    distance += abs((1 - true_rows.sum(axis=0)) - (1 - rows.sum(axis=0))).sum()

    assert genotype_error(true_genotypes, genotypes) == wrong_entries / true_genotypes.size
    assert proportion_error(*arrays) == pytest.approx(distance / true_proportions.size)


@given(truth_and_estimate())
def test_reordering_clones_is_no_error(arrays):
    genotypes, proportions = arrays[:2]
    reordered = genotypes[:, ::-1]
    assert genotype_error(genotypes, reordered) == ancestry_error(genotypes, reordered) == 0
    assert cluster_agreement(genotypes, reordered) == 1
    error = proportion_error(genotypes, proportions, reordered, proportions[::-1])
    assert error == pytest.approx(0)


@given(truth_and_estimate())
def test_ancestry_equals_a_count_over_all_pairs(arrays):
    truth, estimate = arrays[::2]
    pairs = count_pairs(truth, estimate)
    assert Counter(ancestry_confusion(truth, estimate).stack().to_dict()) == pairs
    wrong = sum(count for (true, estimated), count in pairs.items() if true != estimated)
    assert ancestry_error(truth, estimate) == pytest.approx(wrong / pairs.total())


def test_ancestry_adds_up_over_blocks(monkeypatch):
    monkeypatch.setattr("clonedecon.metrics.ancestry._PAIRS_PER_BLOCK", 200)
    truth, estimate = np.random.default_rng(0).integers(0, 2, (2, 80, 5))
    confusion = ancestry_confusion(truth, estimate)
    assert Counter(confusion.stack().to_dict()) == count_pairs(truth, estimate)


def test_error_by_relation():
    truth = [[1, 1], [1, 1], [0, 1]]
    errors = ancestry_error_by_relation(truth, [[1, 1], [0, 1], [0, 1]])
    assert errors.dropna().to_dict() == {"same": 1, "ancestor": 0.5, "descendant": 0.5}
    assert np.isnan(errors["neither"])


def test_one_locus_has_no_wrong_pairs():
    assert ancestry_error([[1, 0]], [[1]]) == 0


def test_merging_two_clones_at_a_million_loci():
    n_loci = 10**6
    truth = np.repeat(np.array([[1, 1], [0, 1]], np.int8), n_loci // 2, axis=0)
    merged = truth[:, 1:]
    assert genotype_error(truth, merged) == 0.25
    assert ancestry_error(truth, merged) == pytest.approx(n_loci / (2 * (n_loci - 1)), rel=1e-12)


def test_any_positive_entry_is_a_carrier():
    assert genotype_error([[1, 0], [1, 1]], [[0.5, 0], [1, 0.5]]) == 0


def test_cluster_agreement_takes_labels_or_genotypes():
    # Of 6 pairs, 2 are together in the truth, 1 in the estimate and 1 in both.
    expected = (1 - 2 / 6) / (3 / 2 - 2 / 6)
    assert cluster_agreement(list("aabb"), [0, 0, 1, 2]) == pytest.approx(expected)
    assert cluster_agreement([[1], [1], [0], [0]], [0, 0, 1, 2]) == pytest.approx(expected)


@pytest.mark.parametrize("error", [prevalence_error, read_rate_error])
def test_errors_per_cell_are_mean_absolute(error):
    assert error([[0.5, 0.1], [0, 0]], [[0.2, 0.2], [0, 0]]) == pytest.approx(0.1)


@pytest.mark.parametrize(
    "measure", [genotype_error, ancestry_error, cluster_agreement, prevalence_error]
)
@pytest.mark.parametrize(("n_true", "n_estimated"), [(3, 1), (0, 0)])
def test_loci_must_correspond(measure, n_true, n_estimated):
    with pytest.raises(InputError, match="the truth has"):
        measure(np.ones((n_true, 2)), np.ones((n_estimated, 2)))


def test_clones_must_correspond():
    genotypes, proportions = np.eye(2), np.full((2, 3), 0.4)
    with pytest.raises(InputError, match="n_clones, n_samples"):
        proportion_error(genotypes, proportions, genotypes, proportions.T)
    with pytest.raises(InputError, match="no clones"):
        genotype_error(np.ones((2, 0)), genotypes)
