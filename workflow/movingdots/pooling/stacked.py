"""Linear algebra on thousands of small matrices, whose own axes come first.

LAPACK pays its overhead for each matrix, and NumPy has no triangular solve for a stack.
"""

import numpy as np

from movingdots.circular import Array


def cholesky(matrices: Array) -> Array:
    """The lower factor of (row, column, ...)."""
    lower = np.zeros_like(matrices)
    for j in range(len(matrices)):
        column = matrices[j:, j] - np.einsum("ik...,k...->i...", lower[j:, :j], lower[j, :j])
        np.divide(column, np.sqrt(column[0]), out=lower[j:, j])
    return lower


def forward(lower: Array, right: Array) -> Array:
    """Solves `lower` x = `right`, whose first axis is the row."""
    solved = np.empty(right.shape)
    for j in range(len(lower)):
        solved[j] = (right[j] - np.einsum("k...,k...->...", lower[j, :j], solved[:j])) / lower[j, j]
    return solved


def backward(lower: Array, right: Array) -> Array:
    """The same with the transpose of `lower`."""
    return forward(lower.swapaxes(0, 1)[::-1, ::-1], right[::-1])[::-1]


def times(matrices: Array, vectors: Array) -> Array:
    return np.einsum("ij...,j...->i...", matrices, vectors)


def inner(left: Array, right: Array) -> Array:
    """The transpose of `left`, times `right`."""
    return np.einsum("ki...,kj...->ij...", left, right)


def inverse_root(lower: Array) -> Array:
    """The inverse of a lower factor."""
    eye = np.eye(len(lower)).reshape(*lower.shape[:2], *[1] * (lower.ndim - 2))
    return forward(lower, np.broadcast_to(eye, lower.shape))


def inverse(matrices: Array) -> Array:
    root = inverse_root(cholesky(matrices))
    return inner(root, root)


def diagonal(matrices: Array) -> Array:
    return np.einsum("ii...->i...", matrices)


def stack(matrices: Array) -> Array:
    """From NumPy's (matrix, row, column), with a last axis to broadcast along."""
    return np.ascontiguousarray(matrices.transpose(1, 2, 0))[..., None]
