"""From posterior draws to one answer, and the uncertainty around it."""

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from clonedecon.data import Bools, Floats, Ints, Mixture, Posterior, ReadModel
from clonedecon.inference.labels import EARLY_SHAPES, INLIER_COUNT
from clonedecon.inference.matching import likeness, most_central, rank_trees
from clonedecon.inference.priors import GENOTYPE_PRIORS
from clonedecon.inference.sampler import Draws
from clonedecon.inference.state import ABSENT, FIRST_CLONE, OUTLIER, Particle
from clonedecon.model.copies import EARLY, LATE


def summarise(draws: Draws, read_model: ReadModel) -> tuple[Mixture, Posterior]:
    """The structure of the most central draw, with posterior means for its numbers."""
    prior, particles = GENOTYPE_PRIORS[draws.prior], draws.particles
    patterns = [prior.patterns(p.parents) for p in particles]
    rows = np.stack([p.labels.rows for p in particles])
    frequency = np.bincount([len(p.parents) for p in particles]) / len(particles)
    n_clones = int(frequency.argmax())
    best = most_central(rows, patterns, n_clones)

    loci = _count_loci(particles[best], draws.kinds)
    clone_order, row_order = _numbering(draws.prior, particles[best], patterns[best], loci.sum(1))
    genotypes, loci = patterns[best][row_order][:, clone_order], loci[row_order]
    sizes, n_rows = loci.sum(axis=1), max(map(len, patterns))
    likenesses = [likeness(labels, rows[best], n_rows)[row_order] for labels in rows]

    # Each cluster takes, from each draw, the prevalence of the cluster that is most like it.
    matched = zip(patterns, particles, likenesses, strict=True)
    prevalence = np.stack(
        [table[alike.argmax(axis=1)] @ p.proportions for table, p, alike in matched]
    )
    emphasis = np.sqrt(sizes[ABSENT:, None])
    design = emphasis * genotypes[ABSENT:]
    prevalence = genotypes[ABSENT:] @ np.linalg.pinv(design) @ (emphasis * prevalence[:, ABSENT:])

    trees, tree_probabilities = np.empty((0, n_clones), np.intp), np.empty(0)
    if draws.prior == "tree":
        among_clones = [table[FIRST_CLONE:, FIRST_CLONE:] for table in likenesses]
        trees, tree_probabilities = rank_trees(
            [p.parents for p in particles], among_clones, n_clones
        )

    noise, error, dispersion, *_ = np.array([p.nuisance for p in particles]).T
    outliers = np.mean(rows == OUTLIER) * rows.shape[1] + draws.priors.outliers
    mixture = Mixture(
        patterns=genotypes[ABSENT:],
        proportions=_closest_proportions(design, emphasis * prevalence.mean(axis=0)),
        weights=prior.weights(genotypes[ABSENT:], sizes[ABSENT:]),
        noise=float(noise.mean()),
        error_rate=float(error.mean()),
        dispersion=float(np.median(dispersion)),
        early_share=_early_share(loci[ABSENT:]),
        outlier_share=outliers / (outliers + sizes[ABSENT:].sum() + INLIER_COUNT),
        read_model=read_model,
    )
    counted = pd.Series(frequency, name="probability").rename_axis("n_clones")[frequency > 0]
    posterior = Posterior(
        counted, draws.log_evidence, prevalence.clip(0, 1), trees, tree_probabilities
    )
    return mixture, posterior


def _count_loci(particle: Particle, kinds: Ints) -> Floats:
    """`Tally.loci` of all the loci that a particle has seen."""
    rows, states = particle.labels
    loci = particle.frozen.loci.copy()
    np.add.at(loci, (rows, kinds[np.arange(len(rows)), states]), 1)
    return loci


def _numbering(prior: str, particle: Particle, patterns: Bools, sizes: Floats) -> tuple[Ints, Ints]:
    """Orders of clones and of rows: on a tree by falling prevalence, otherwise by size."""
    if prior == "tree":
        prevalence = (patterns @ particle.proportions).sum(axis=1)[FIRST_CLONE:]
        clones = rest = np.lexsort((-patterns[FIRST_CLONE:].sum(axis=1), -prevalence))
    else:
        clones = np.argsort(sizes @ patterns, kind="stable")
        rest = np.argsort(-sizes[FIRST_CLONE:], kind="stable")
    return clones, np.concatenate([[OUTLIER, ABSENT], FIRST_CLONE + rest])


def _early_share(loci: Floats) -> Floats:
    early, late = EARLY_SHAPES
    return (early + loci[:, EARLY]) / (early + late + loci[:, EARLY] + loci[:, LATE])


def _closest_proportions(design: Floats, prevalence: Floats) -> Floats:
    """Least squares within the sum rule, which a mean over several trees may break."""
    if design.size == 0:
        return np.empty((0, prevalence.shape[1]))
    proportions = np.column_stack([nnls(design, sample)[0] for sample in prevalence.T])
    return proportions / np.maximum(proportions.sum(axis=0), 1)
