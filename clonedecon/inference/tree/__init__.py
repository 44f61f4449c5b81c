"""The tree prior: each mutation arises once, in one clone, and passes to its descendants."""
