"""The interpreter's settings during an import or an export."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


@contextmanager
def bulk_work() -> Iterator[None]:
    """The cycle collector would walk a large file's objects over and over as they grow, and numpy
    would print a warning for each NaN that a file may rightly hold."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        with np.errstate(all="ignore"):
            yield
    finally:
        if was_on:
            gc.enable()
