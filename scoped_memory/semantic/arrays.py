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


def pack_signs(tokens: Floats | None) -> bytes:
    """One bit a dimension: a 32nd of the size, and late interaction ranks as well with it."""
    return b"" if tokens is None else np.packbits(tokens > 0, axis=1).tobytes()


def best_matches(tokens: Floats, signs: bytes) -> Floats | None:
    """For each token, about its cosine with the nearest of those that were packed."""
    size = tokens.shape[1]
    width = -(-size // 8)
    if not signs or len(signs) % width:
        return None
    bits = np.unpackbits(np.frombuffer(signs, np.uint8).reshape(-1, width), axis=1, count=size)
    products = 2 * (tokens @ bits.T.astype(np.float32)).max(axis=1) - tokens.sum(axis=1)
    # This is the product of a typical unit vector with its own signs.
    matches: Floats = products / np.float32(np.sqrt(2 * size / np.pi))
    return matches
