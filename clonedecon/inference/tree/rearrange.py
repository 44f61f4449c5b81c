"""Metropolis-Hastings steps that keep the clusters, with the proportions free to follow."""

from numpy.random import Generator

from clonedecon.data import Floats
from clonedecon.inference.draws import pick, threshold
from clonedecon.inference.nuisance import propose_scalar, vary_shape
from clonedecon.inference.state import Priors
from clonedecon.inference.tree.forest import Forest, log_absent, log_tree
from clonedecon.inference.tree.partition import log_partition
from clonedecon.inference.tree.placement import place
from clonedecon.inference.tree.profiles import profile_clones
from clonedecon.model.compiled import jitable


@jitable
def relocate(forest: Forest, alone: bool, priors: Priors, rng: Generator) -> tuple[Forest, bool]:
    """Move a clone in the tree, alone or with its subtree."""
    old, profiles, tally, frozen, nuisance, background, old_score = forest
    clone = pick(len(old), rng)
    parents, log_forward = place(old, clone, profiles, alone, False, rng)
    changed = False
    for i in range(len(old)):
        changed |= parents[i] != old[i]
    if not changed:
        return forest, False
    nuisance = vary_shape(nuisance, rng)
    score = log_tree(parents, profiles, priors, nuisance)
    gain, needed = score - old_score - log_forward, threshold(rng)
    if gain > needed and gain + place(old, clone, profiles, alone, True, rng)[1] > needed:
        return Forest(parents, profiles, tally, frozen, nuisance, background, score), True
    return forest, False


@jitable
def step_scalar(
    forest: Forest, doses: Floats, priors: Priors, rng: Generator
) -> tuple[Forest, bool]:
    """Move the noise, the read error or a shape."""
    parents, profiles, tally, frozen, old, background, old_score = forest
    new, gain = propose_scalar(old, priors, rng)
    if new.noise != old.noise or new.error != old.error:
        gain -= log_absent(tally.reads, doses, background, old.error)
        background = background.copy()
        for s in range(len(background) if new.noise != old.noise else 0):
            background[s] *= new.noise / old.noise
        gain += log_absent(tally.reads, doses, background, new.error)
        profiles = profile_clones(tally.reads, doses, background, new.error)
    elif new.evenness != old.evenness:
        gain += log_partition(tally.loci, new.evenness, priors)
        gain -= log_partition(tally.loci, old.evenness, priors)
    elif new.clone_shape == old.clone_shape and new.background_shape == old.background_shape:
        return forest, False
    score = log_tree(parents, profiles, priors, new)
    if gain + score - old_score > threshold(rng):
        return Forest(parents, profiles, tally, frozen, new, background, score), True
    return forest, False
