"""The methods, each a scikit-learn estimator."""

from clonedecon.methods.base import CloneEstimator
from clonedecon.methods.registry import get_method, list_methods
from clonedecon.methods.seqclone import SeqCloneSMC

__all__ = ["CloneEstimator", "SeqCloneSMC", "get_method", "list_methods"]
