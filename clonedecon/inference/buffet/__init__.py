"""The Indian buffet prior: any subset of the clones may carry a mutation."""
