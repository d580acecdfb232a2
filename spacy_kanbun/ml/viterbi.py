"""The best path through a batch of label lattices."""

import numpy as np
from numpy.typing import NDArray

from .alphabet import Ints

Floats = NDArray[np.float32]


def best_paths(unary: Floats, transitions: Floats, lengths: Ints) -> Ints:
    """
    unary (Floats): Sentence × step × candidate.
    transitions (Floats): Sentence × step × the step before's candidate × candidate.
    RETURNS (Ints): Sentence × step.
    """
    sentences, steps, width = unary.shape
    totals = unary[:, 0]
    came_from = np.empty(unary.shape, np.int64)
    for step in range(1, steps):
        active = (step < lengths)[:, None]
        moves = totals[:, :, None] + transitions[:, step]
        came_from[:, step] = np.where(active, moves.argmax(1), np.arange(width))
        totals = np.where(active, moves.max(1) + unary[:, step], totals)
    paths = np.empty((sentences, steps), np.int64)
    paths[:, -1] = totals.argmax(1)
    for step in range(steps - 1, 0, -1):
        paths[:, step - 1] = came_from[np.arange(sentences), step, paths[:, step]]
    return paths
