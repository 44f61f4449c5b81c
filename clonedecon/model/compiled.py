"""How hot loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on first use, keep it on disk, and let it run beside other threads."""
    compile_lazily = njit(
        cache=True,
        nogil=True,
        error_model="numpy",
        no_cfunc_wrapper=True,
        fastmath={"reassoc", "contract", "nsz", "arcp"},  # all that keep infinities meaningful
    )
    return cast(Function, compile_lazily(function))
