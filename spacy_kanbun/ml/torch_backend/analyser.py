"""The Japanese analyser's two networks: one over characters finds the words, one over words does the rest."""

import torch
from torch import Tensor, nn

from ...historical.words import ROLES
from ..alphabet import Alphabet
from ..inventory import FORBIDDEN
from ..japanese.analyser import SENTENCE_START
from .encoders import LSTMEncoder
from .layers import Context, Linear, Pointer, SequenceDropout, is_real, projection, select

HINT_WIDTH = MEANING_WIDTH = 48


class CharacterNetwork(nn.Module):
    def __init__(self, alphabet: Alphabet, hints: int, width: int, depth: int) -> None:
        super().__init__()
        self.hints = nn.Embedding(hints + 1, HINT_WIDTH)
        nn.init.normal_(self.hints.weight, std=0.3)
        self.encoder = LSTMEncoder(
            alphabet, character_width=112, pair_width=32, width=width, depth=depth, hint_width=HINT_WIDTH
        )
        self.boundaries = nn.Sequential(projection(width, 64), nn.Linear(64, SENTENCE_START + 1))

    def forward(self, rows: Tensor, pair_rows: Tensor, lengths: Tensor, hints: Tensor) -> tuple[Tensor, Tensor]:
        states = self.encoder(rows, pair_rows, lengths, self.hints(hints).sum(2))
        return states, self.boundaries(states).float().log_softmax(-1)


class WordNetwork(nn.Module):
    def __init__(self, inputs: int, tags: int, width: int, depth: int) -> None:
        super().__init__()
        self.join = nn.Sequential(SequenceDropout(), Linear(2 * inputs, width), nn.LayerNorm(width))
        self.tagging = Context(width, width, 1)
        self.tags = nn.Sequential(SequenceDropout(), Linear(width, tags))
        self.meaning = nn.Linear(width, MEANING_WIDTH)
        self.parsing = Context(width, width, depth)
        self.opens = nn.Linear(width, 1)
        self.arcs = Pointer(width, width // 2)
        self.roles = nn.Sequential(projection(2 * width, width // 2), nn.Linear(width // 2, len(ROLES)))

    def scores(self, states: Tensor, firsts: Tensor, lasts: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The words' states, and their scores for each tag."""
        words = self.tagging(self.join(torch.cat([select(states, firsts), select(states, lasts)], dim=-1)), lengths)
        return words, self.tags(words).float()

    def links(self, words: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Scores for opening a bunsetsu, for each later word as the end of the head bunsetsu, and for each role."""
        words = self.parsing(words, lengths)
        places = torch.arange(words.shape[1])
        is_possible = (places[None, :] > places[:, None])[None] & is_real(words, lengths)[:, None, :]
        arcs = self.arcs(words).masked_fill(~is_possible, FORBIDDEN)
        # Strictly the last word has no head; its own state stands in, so that padding plays no part.
        heads = select(words, torch.maximum(arcs.argmax(-1), places[None, :]))
        return self.opens(words)[..., 0].float(), arcs, self.roles(torch.cat([words, heads], dim=-1)).float()

    def forward(self, states: Tensor, firsts: Tensor, lasts: Tensor, lengths: Tensor) -> tuple[Tensor, ...]:
        words, tags = self.scores(states, firsts, lasts, lengths)
        return tags.argmax(-1), self.meaning(words), *self.links(words, lengths)
