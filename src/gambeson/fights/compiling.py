"""What the solvers share for speed."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])
Ints = NDArray[np.int32]
Floats = NDArray[np.float64]


def compiled(function: F) -> F:
    dispatcher = njit(nogil=True)(function)
    with suppress(RuntimeError):  # with nowhere to keep the compiled code, it is compiled in each run
        dispatcher.enable_caching()
    return cast(F, dispatcher)


def ints(values: object) -> Ints:
    return np.array(values, np.int32)


@contextmanager
def uncollected() -> Iterator[None]:
    """Tables are millions of small tuples that all stay alive, so it is a waste to look for garbage among them."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
