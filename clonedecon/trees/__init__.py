"""Clone trees, and how to build them from any method's result."""

from clonedecon.trees.from_genotypes import tree_from_genotypes
from clonedecon.trees.from_prevalence import trees_from_prevalence
from clonedecon.trees.patterns import distinct_patterns
from clonedecon.trees.tree import CloneTree

__all__ = ["CloneTree", "distinct_patterns", "tree_from_genotypes", "trees_from_prevalence"]
