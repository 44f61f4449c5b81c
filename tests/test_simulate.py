from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import chisquare

from clonedecon.data import InputError, parse_counts
from clonedecon.simulate import simulate_haplotypes, simulate_seqclone, simulate_tumour
from clonedecon.trees import tree_from_genotypes

SIMULATORS = [simulate_seqclone, simulate_haplotypes, simulate_tumour]


def cluster_sizes(truth):
    return np.unique(truth.genotypes[~truth.artefacts], axis=0, return_counts=True)[1]


def standardised_reads(X, truth, dispersion):
    counts, rate = parse_counts(X), truth.read_rate
    variance = counts.depth * rate * (1 - rate) * (1 + (counts.depth - 1) * dispersion)
    return (counts.alt - counts.depth * rate) / np.sqrt(variance)


@pytest.mark.parametrize("simulate", SIMULATORS)
class TestEverySimulator:
    @given(
        n_clones=st.integers(1, 6),
        spare_loci=st.integers(0, 9),
        n_samples=st.integers(1, 3),
        seed=st.integers(0, 2**32),
    )
    def test_truth_is_consistent(self, simulate, n_clones, spare_loci, n_samples, seed):
        n_loci = n_clones + spare_loci
        X, truth = simulate(
            n_loci=n_loci, n_clones=n_clones, n_samples=n_samples, random_state=seed
        )
        assert parse_counts(X).alt.shape == truth.read_rate.shape == (n_loci, n_samples)
        assert truth.genotypes.shape == (n_loci, n_clones)
        assert_allclose(truth.proportions.sum(axis=0) + truth.background, 1)
        if truth.parents is not None:
            assert len(cluster_sizes(truth)) == n_clones
            assert_array_equal(tree_from_genotypes(truth.genotypes).parents, truth.parents)

    def test_seed_fixes_the_counts(self, simulate):
        X = simulate(random_state=1)[0]
        assert X.equals(simulate(random_state=np.random.default_rng(1))[0])
        assert not X.equals(simulate(random_state=2)[0])

    def test_depth_is_poisson_in_each_sample(self, simulate):
        X, _ = simulate(n_loci=10_000, n_samples=2, depth=[20, 500], random_state=0)
        depth = parse_counts(X).depth
        assert_allclose(depth.mean(axis=0), [20, 500], rtol=0.01)
        assert_allclose(depth.var(axis=0), [20, 500], rtol=0.06)


@pytest.mark.parametrize(
    ("simulate", "options", "dose"),
    [
        (simulate_seqclone, {}, 0.5),
        (simulate_haplotypes, {}, 1),
        (simulate_haplotypes, {"unit": "subclone"}, 0.5),
    ],
)
def test_papers_reads_follow_their_model(simulate, options, dose):
    X, truth = simulate(n_loci=50, n_samples=400, depth=1000, random_state=0, **options)
    assert_allclose(truth.read_rate, 0.02 * truth.background + dose * truth.prevalence)
    testable = (truth.read_rate > 0.01) & (truth.read_rate < 0.99)
    with np.errstate(invalid="ignore"):
        residuals = standardised_reads(X, truth, dispersion=0)[testable]
    assert_allclose([residuals.mean(), residuals.var()], [0, 1], atol=0.04)


def test_papers_proportions_are_dirichlet():
    _, truth = simulate_seqclone(n_loci=4, n_samples=1000, random_state=0)
    mean, variance = truth.proportions.mean(axis=1), truth.proportions.var(axis=1)
    total = np.mean(mean * (1 - mean) / variance - 1)
    assert abs((total * mean)[:, None] - [2, 4, 5, 6, 7, 8]).min(axis=1).max() < 0.5
    assert total * truth.background.mean() == pytest.approx(0.2, abs=0.05)


def test_seqclone_trees_are_uniform_recursive():
    rng = np.random.default_rng(0)
    truths = (simulate_seqclone(n_loci=4, random_state=rng)[1] for _ in range(180))
    trees = Counter(tuple(truth.parents) for truth in truths)
    assert len(trees) == 3 * 2
    assert chisquare(list(trees.values())).pvalue > 0.01


def test_haplotypes_are_independent():
    _, truth = simulate_haplotypes(n_loci=20_000, n_samples=1, random_state=0)
    assert truth.parents is None
    assert_allclose(truth.genotypes.mean(axis=0), 0.6, atol=0.015)
    assert_allclose(np.corrcoef(truth.genotypes.T), np.eye(4), atol=0.03)


class TestTumour:
    @pytest.mark.parametrize(
        ("shape", "n_founders", "parents"),
        [
            ("chain", 1, [-1, 0, 1, 2, 3]),
            ("chain", 2, [-1, -1, 0, 1, 2]),
            ("star", 1, [-1, 0, 0, 0, 0]),
            ("star", 2, [-1, -1, 0, 1, 0]),
            ("random", 5, [-1] * 5),
        ],
    )
    def test_shapes(self, shape, n_founders, parents):
        _, truth = simulate_tumour(shape=shape, n_founders=n_founders, random_state=0)
        assert truth.parents.tolist() == parents

    @pytest.mark.parametrize("dispersion", [0, 0.002, 0.05])
    def test_reads_are_beta_binomial(self, dispersion):
        X, truth = simulate_tumour(
            n_loci=5000, depth=300, concentration=5, dispersion=dispersion, random_state=0
        )
        residuals = standardised_reads(X, truth, dispersion)
        assert_allclose([residuals.mean(), residuals.var()], [0, 1], atol=0.04)

    def test_extreme_rates_survive_dispersion(self):
        X, truth = simulate_tumour(
            purity=1, altered_cn=1, error_rate=0, concentration=0.001, random_state=0
        )
        counts = parse_counts(X)
        assert {0, 1} <= set(truth.read_rate.flat)
        assert not counts.alt[truth.read_rate == 0].any()
        assert (counts.alt == counts.depth)[truth.read_rate == 1].all()

    def test_only_founders_have_extra_copies(self):
        X, truth = simulate_tumour(n_loci=5000, concentration=5, artefacts=0, random_state=0)
        counts = parse_counts(X)
        copies_per_cell = counts.purity * counts.total_cn + (1 - counts.purity) * 2
        variant_share = (truth.read_rate - 0.001) / 0.998
        multiplicity = (variant_share * copies_per_cell / truth.prevalence).round(6)
        in_founder = truth.genotypes[:, 0] == 1

        assert set(multiplicity[~in_founder].flat) == {1}
        assert set(multiplicity[in_founder].flat) == {1, 2, 3, 4}
        assert (multiplicity <= counts.major_cn).all()
        altered = (counts.major_cn != 1) | (counts.total_cn != 2)
        assert altered.mean() == pytest.approx(0.3, abs=0.02)

    def test_diploid_tumour_of_unstated_purity(self):
        X, truth = simulate_tumour(
            altered_cn=0, state_purity=False, purity=0.7, error_rate=0, artefacts=0, random_state=0
        )
        assert {column.split(":")[0] for column in X} == {"alt", "ref"}
        assert_allclose(truth.background, 0.3)
        assert_allclose(truth.read_rate, truth.prevalence / 2)

    def test_purity_and_proportions(self):
        X, truth = simulate_tumour(n_loci=5, n_samples=1000, purity=(0.2, 0.4), random_state=0)
        purity = parse_counts(X).purity
        assert_allclose([purity.min(), purity.max()], [0.2, 0.4], atol=0.002)
        assert_allclose(truth.proportions.sum(axis=0), purity)
        dirichlet_variance = 0.2 * 0.8 / (5 * 0.3 + 1)
        assert (truth.proportions / purity).var() == pytest.approx(dirichlet_variance, rel=0.06)

    def test_cluster_sizes(self):
        def sizes(evenness):
            options = {"n_loci": 1003, "n_clones": 10, "artefacts": 0, "random_state": 0}
            return cluster_sizes(simulate_tumour(evenness=evenness, **options)[1])

        assert set(sizes(np.inf)) == {100, 101}
        assert len(sizes(0.01)) == 10
        assert sizes(0.01).std() > sizes(2).std() > sizes(100).std()

    def test_artefacts_are_read_but_in_no_clone(self):
        _, truth = simulate_tumour(n_loci=2000, artefacts=0.2, random_state=0)
        assert truth.artefacts.sum() == 400
        assert_array_equal(truth.genotypes.any(axis=1), ~truth.artefacts)
        assert truth.read_rate[truth.artefacts].mean() == pytest.approx(0.25, abs=0.01)

    def test_depth_spread_is_shared_by_the_samples(self):
        X, _ = simulate_tumour(n_loci=20_000, n_samples=2, depth_spread=0.5, random_state=0)
        depth = parse_counts(X).depth
        assert depth.mean() == pytest.approx(100, rel=0.02)
        assert_allclose(np.cov(depth.T), 50**2 + 100 * np.eye(2), rtol=0.05)


@pytest.mark.parametrize(
    ("simulate", "name", "value"),
    [
        (simulate_seqclone, "n_loci", 3),
        (simulate_seqclone, "n_clones", 2.5),
        (simulate_seqclone, "n_samples", 0),
        (simulate_haplotypes, "depth", [10, 20]),
        (simulate_haplotypes, "depth", "deep"),
        (simulate_haplotypes, "unit", "cell"),
        (simulate_tumour, "depth", 0),
        (simulate_tumour, "depth_spread", -1),
        (simulate_tumour, "shape", "bush"),
        (simulate_tumour, "n_founders", 6),
        (simulate_tumour, "concentration", 0),
        (simulate_tumour, "evenness", np.nan),
        (simulate_tumour, "purity", 70),
        (simulate_tumour, "purity", (0.9, 0.5)),
        (simulate_tumour, "altered_cn", 1.5),
        (simulate_tumour, "error_rate", 0.6),
        (simulate_tumour, "dispersion", 1),
        (simulate_tumour, "artefacts", -0.1),
    ],
)
def test_a_bad_argument_is_named(simulate, name, value):
    with pytest.raises(InputError, match=name):
        simulate(**{name: value})
