"""Arithmetic on vectors, and their stored forms."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]

_STORED = np.dtype("<f4")


def unit(values: ArrayLike) -> Floats:
    """Each row scaled to length 1."""
    rows = np.asarray(values, np.float32)
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)
    return scaled


def pack_vector(vector: Floats) -> bytes:
    return vector.astype(_STORED).tobytes()


def unpack_vectors(blobs: Sequence[bytes], size: int) -> Floats:
    """A row for each."""
    return np.frombuffer(b"".join(blobs), _STORED).reshape(len(blobs), size)
