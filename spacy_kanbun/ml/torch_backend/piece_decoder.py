"""The translator's decoder. Training runs it over whole sentences; the exported graph takes one step."""

import torch
from torch import Tensor, nn

from ..inventory import FORBIDDEN
from ..japanese.translator import ACTIONS, BEAM, COMMON_PIECES, NOTHING
from . import quantized
from .layers import Linear, SequenceDropout

_MOVE_WIDTH = 32


class PieceDecoder(nn.Module):
    def __init__(self, pieces: int, word_width: int, piece_width: int, width: int) -> None:
        super().__init__()
        self.width = width
        self.previous = nn.Embedding(pieces, piece_width)
        self.actions = nn.Embedding(2 * ACTIONS, piece_width)
        self.next = nn.Embedding(pieces, piece_width)
        self.moves = nn.Embedding(pieces, _MOVE_WIDTH)
        for table in (self.previous, self.actions, self.next, self.moves):
            nn.init.normal_(table.weight, std=0.04)
        self.norm = nn.LayerNorm(piece_width)
        self.dropout = SequenceDropout()
        self.lstm = nn.LSTM(piece_width + word_width, width, batch_first=True)
        self.input_reach, self.state_reach = quantized.Reach(), quantized.Reach()
        self.hidden = Linear(width + piece_width + word_width, width)
        self.output = Linear(width, piece_width + _MOVE_WIDTH + 1)

    def _inputs(self, previous: Tensor, words: Tensor) -> Tensor:
        return torch.cat([self.norm(self.previous(previous[..., 0]) + self.actions(previous[..., 1])), words], dim=-1)

    def _queries(self, states: Tensor, inputs: Tensor) -> Tensor:
        return self.output(self.hidden(torch.cat([3 * states, inputs], dim=-1)).relu())

    def piece_queries(self, queries: Tensor) -> Tensor:
        return queries[..., : -_MOVE_WIDTH - 1]

    def move_scores(self, queries: Tensor, pieces: Tensor) -> Tensor:
        """The logit of moving to the next word after each piece."""
        return (queries[..., -1] + (self.moves(pieces) * queries[..., -_MOVE_WIDTH - 1 : -1]).sum(-1)).float()

    def read(self, previous: Tensor, words: Tensor) -> Tensor:
        """The query at each step, from the piece and action before it and the state of the word that it is on."""
        inputs = self.dropout(self.input_reach(self._inputs(previous, words)))
        return self._queries(self.dropout(self.state_reach(self.lstm(inputs)[0])), inputs)

    def forward(self, state: Tensor, previous: Tensor, words: Tensor, own_pieces: Tensor) -> tuple[Tensor, ...]:
        """The next state; the actions and the best pieces; and their log-probabilities with staying and moving on."""
        inputs, lstm = self._inputs(previous, words), self.lstm
        gates = quantized.linear(inputs, lstm.weight_ih_l0, lstm.bias_ih_l0, self.input_reach)  # type: ignore[arg-type]
        gates = gates + quantized.linear(state[:, : self.width], lstm.weight_hh_l0, lstm.bias_hh_l0, self.state_reach)  # type: ignore[arg-type]
        enter, keep, new, leave = gates.split(self.width, dim=-1)
        cell = keep.sigmoid() * state[:, self.width :] + enter.sigmoid() * new.tanh()
        hidden = leave.sigmoid() * cell.tanh()
        queries = self._queries(hidden, inputs)
        common = torch.arange(min(COMMON_PIECES, self.next.num_embeddings))
        asked = self.piece_queries(queries)
        own = (self.next(own_pieces) @ asked[..., None])[..., 0].masked_fill(own_pieces == NOTHING, FORBIDDEN)
        scores = torch.cat([asked @ self.next(common).T, own], dim=-1).log_softmax(-1)
        rows = torch.cat([common.expand(own_pieces.shape[0], -1), own_pieces], dim=-1)
        best, places = scores[:, ACTIONS:].topk(BEAM + 1)
        pieces = torch.cat([rows[:, :ACTIONS], rows.gather(1, places + ACTIONS)], dim=-1)
        scores = torch.cat([scores[:, :ACTIONS], best], dim=-1)
        moves = self.move_scores(queries[:, None], pieces)
        softplus = nn.functional.softplus
        return torch.cat([hidden, cell], dim=-1), pieces, scores - softplus(moves), scores - softplus(-moves)
