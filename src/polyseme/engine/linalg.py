"""Arithmetic on vectors that needs no compiling."""

import numpy as np

from polyseme.entries import Floats


def unit(vectors: Floats) -> Floats:
    """Vectors scaled to length 1 along the last axis. A zero vector stays zero."""
    lengths = np.sqrt(np.einsum("...d,...d->...", vectors, vectors))[..., None]
    return vectors / np.maximum(lengths, np.float32(1e-20))
