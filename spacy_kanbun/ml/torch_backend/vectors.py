"""Starting vectors for characters and pairs, from the company they keep (PPMI, then SVD)."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse
import torch
from torch import Tensor

from ..alphabet import Alphabet, Ints
from .encoders import LSTMEncoder


def initialize_vectors(encoder: LSTMEncoder, alphabet: Alphabet, texts: Sequence[str]) -> None:
    rows = alphabet.character_rows("。".join(texts))
    characters, pairs = encoder.characters.weight.data, encoder.pairs.weight.data
    counted = _context_vectors(rows, rows, (-2, -1, 1, 2), characters.shape, alphabet.n_rows)
    characters.copy_(0.5 * counted + 0.1 * torch.randn_like(counted))
    pairs.copy_(0.5 * _context_vectors(alphabet.pair_rows(rows), rows, (-1, 2), pairs.shape, alphabet.n_rows))
    pairs[0] = 0


def _context_vectors(items: Ints, rows: Ints, offsets: Sequence[int], shape: torch.Size, n_rows: int) -> Tensor:
    """A vector with features of unit variance for each item, from the characters at these offsets."""
    ones = np.ones(len(items), np.float32)
    blocks = [
        scipy.sparse.csr_array((ones, (items, np.roll(rows, -offset)[: len(items)])), shape=(shape[0], n_rows))
        for offset in offsets
    ]
    counts = scipy.sparse.hstack(blocks).tocoo()
    context_share = counts.sum(axis=0) ** 0.75
    context_share /= context_share.sum()
    counts.data = np.log(counts.data / counts.sum(axis=1)[counts.row] / context_share[counts.col]).clip(min=0)
    association = counts.tocsr().astype(np.float32)
    # Subspace iteration: a few sparse products give leading singular vectors good enough to start from.
    basis = np.random.default_rng(0).standard_normal((association.shape[1], shape[1]), dtype=np.float32)
    for _ in range(3):
        basis = torch.linalg.qr(torch.from_numpy(association.T @ (association @ basis))).Q.numpy()
    left, strength, _ = torch.linalg.svd(torch.from_numpy(association @ basis), full_matrices=False)
    vectors = torch.nn.functional.normalize(left * strength**0.25, dim=1) * shape[1] ** 0.5
    return torch.nn.functional.pad(vectors, (0, shape[1] - vectors.shape[1]))
