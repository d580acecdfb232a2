"""Encoders: from character rows to a state for each character."""

from typing import Any

import torch
from torch import Tensor, nn

from ..alphabet import Alphabet
from .layers import Context, is_real


class LSTMEncoder(nn.Module):
    """Character vectors, with fixed vectors for the pair on either side, under a BiLSTM stack."""

    def __init__(
        self, alphabet: Alphabet, *, character_width: int, pair_width: int, width: int, depth: int, hint_width: int = 0
    ) -> None:
        super().__init__()
        self.width = width
        self.characters = nn.Embedding(alphabet.n_rows, character_width)
        self.pairs = nn.Embedding(len(alphabet.pairs) + 1, pair_width).requires_grad_(False)
        self.context = Context(character_width + 2 * pair_width + hint_width, width, depth)

    def forward(self, rows: Tensor, pair_rows: Tensor, lengths: Tensor, *hints: Tensor) -> Tensor:
        pairs = self.pairs(pair_rows)
        return self.context(torch.cat([self.characters(rows), pairs[:, :-1], pairs[:, 1:], *hints], dim=-1), lengths)


class TransformerEncoder(nn.Module):
    """A Hugging Face encoder that is given exactly one piece for each character."""

    def __init__(self, alphabet: Alphabet, transformer: Any, tokenizer: Any) -> None:
        super().__init__()
        self.width = transformer.config.hidden_size
        self.transformer = transformer
        transformer.get_input_embeddings().requires_grad_(False)
        special = [tokenizer.pad_token_id, tokenizer.unk_token_id, tokenizer.mask_token_id]
        encoded = tokenizer(list(alphabet.characters), add_special_tokens=False)["input_ids"]
        self.pieces = torch.tensor(special + [ids[-1] if ids else tokenizer.unk_token_id for ids in encoded])
        self.first, self.last = tokenizer.cls_token_id, tokenizer.sep_token_id
        self.window = min(tokenizer.model_max_length, transformer.config.max_position_embeddings - 2) - 2

    def forward(self, rows: Tensor, pair_rows: Tensor, lengths: Tensor) -> Tensor:
        windows = rows.split(self.window, dim=1)
        return torch.cat(
            [self._encode(part, (lengths - i * self.window).clamp(0, part.shape[1])) for i, part in enumerate(windows)],
            dim=1,
        )

    def _encode(self, rows: Tensor, lengths: Tensor) -> Tensor:
        ids = nn.functional.pad(self.pieces[rows], (1, 1), value=self.first)
        ids[torch.arange(len(ids)), lengths + 1] = self.last
        return self.transformer(input_ids=ids, attention_mask=is_real(ids, lengths + 2)).last_hidden_state[:, 1:-1]
