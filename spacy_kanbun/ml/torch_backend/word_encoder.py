"""From the features of a sentence's words, and its work, to a state for each word."""

import torch
from torch import Tensor, nn

from ..japanese.features import IDENTITY_FIELDS, Features
from .layers import Context

HIDDEN_WORD_SHARE, HIDDEN_WORK_SHARE = 0.04, 0.3


class WordEncoder(nn.Module):
    def __init__(self, features: Features, feature_width: int, width: int, depth: int) -> None:
        super().__init__()
        self.width = width
        self.features = nn.Embedding(len(features.names) + 1, feature_width)
        self.works = nn.Embedding(len(features.works) + 1, feature_width)
        for table in (self.features, self.works):
            nn.init.normal_(table.weight, std=0.04)
        self.norm = nn.LayerNorm(feature_width)
        self.context = Context(feature_width, width, depth)

    def forward(self, rows: Tensor, works: Tensor, lengths: Tensor) -> Tensor:
        if self.training:
            is_hidden = torch.rand(rows.shape[:2]) < HIDDEN_WORD_SHARE
            rows = rows.masked_fill(is_hidden[..., None] & (torch.arange(rows.shape[2]) < IDENTITY_FIELDS), 0)
            works = works.masked_fill(torch.rand(works.shape) < HIDDEN_WORK_SHARE, 0)
        return self.context(self.norm(self.features(rows).sum(2) + self.works(works)[:, None]), lengths)

    @staticmethod
    def example_inputs() -> tuple[list[Tensor], list[int]]:
        """For `to_onnx`."""
        rows, works = torch.zeros(2, 3, 9, dtype=torch.long), torch.zeros(2, dtype=torch.long)
        return [rows, works, torch.tensor([3, 2])], [3, 1, 1]
