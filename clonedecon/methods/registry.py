"""Find a method by its name."""

from importlib.metadata import EntryPoint, entry_points
from typing import Any

from clonedecon.methods.base import CloneEstimator

GROUP = "clonedecon.methods"
BUILT_IN = {"seqclone": "clonedecon.methods.seqclone:SeqCloneSMC"}


def list_methods() -> list[str]:
    """The names of the built-in methods, then those of installed plug-ins."""
    plug_ins = entry_points(group=GROUP).names - BUILT_IN.keys()
    return [*BUILT_IN, *sorted(plug_ins)]


def get_method(name: str, **params: Any) -> CloneEstimator:
    """A new estimator of the named method, with `params` as its settings."""
    if name in BUILT_IN:
        entry = EntryPoint(name, BUILT_IN[name], GROUP)
    elif name in (installed := entry_points(group=GROUP)).names:
        entry = installed[name]
    else:
        raise ValueError(f"there is no method {name!r}; choose from {', '.join(list_methods())}")
    return entry.load()(**params)
