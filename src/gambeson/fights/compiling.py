"""What the compiled loops share."""

from collections.abc import Callable
from contextlib import suppress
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
    return np.array(values, np.int32, order="C")
