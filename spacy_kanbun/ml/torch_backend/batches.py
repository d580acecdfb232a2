"""Padding samples into tensors."""

from collections.abc import Iterable, Sequence

import torch
from torch import Tensor

from ..samples import UNLABELLED


def padded(lists: Iterable[Sequence[int]], fill: int = UNLABELLED) -> Tensor:
    rows = [list(values) for values in lists]
    width = max(map(len, rows))
    return torch.tensor([row + [fill] * (width - len(row)) for row in rows])


def tag_targets(tagged: Iterable[Sequence[str]], tags: Sequence[str]) -> Tensor:
    rows = {tag: row for row, tag in enumerate(tags)}
    return padded([rows.get(tag, UNLABELLED) for tag in sentence] for sentence in tagged)
