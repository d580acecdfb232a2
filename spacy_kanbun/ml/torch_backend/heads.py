"""The heads for punctuation, words, syntax and masked characters."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ..inventory import FORBIDDEN, Inventory
from ..samples import Sample
from .batches import padded, tag_targets
from .layers import Context, Linear, Pointer, SequenceDropout, cross_entropy, is_real, projection, select


class Tagger(nn.Module):
    """Log-probabilities of a tag for each character, from a small BiLSTM of the task's own."""

    def __init__(self, inputs: int, width: int, tags: int) -> None:
        super().__init__()
        self.narrow = nn.Sequential(SequenceDropout(), Linear(inputs, width))
        self.context = Context(width, width, 1)
        self.output = nn.Sequential(SequenceDropout(), nn.Linear(width, tags))

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        return self.output(self.context(self.narrow(states), lengths)).float().log_softmax(-1)


class SyntaxHead(nn.Module):
    """A biaffine parser over characters. A root points to itself."""

    def __init__(self, inventory: Inventory, inputs: int, width: int) -> None:
        super().__init__()
        self.tags = inventory.tags
        self.narrow = nn.Sequential(SequenceDropout(), Linear(inputs, width))
        self.context = Context(width, width, 1)
        self.pos = nn.Sequential(SequenceDropout(), nn.Linear(width, len(self.tags["pos"])))
        self.arcs = Pointer(width, width)
        self.deps = nn.Sequential(projection(2 * width + 2, width), nn.Linear(width, len(self.tags["deps"])))

    def forward(self, states: Tensor, lengths: Tensor, heads: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """Scores for parts of speech, heads, and the relation to the given or the best head."""
        states = self.context(self.narrow(states), lengths)
        arcs = self.arcs(states).masked_fill(~is_real(states, lengths)[:, None, :], FORBIDDEN).log_softmax(-1)
        heads = arcs.argmax(-1) if heads is None else heads
        positions = torch.arange(states.shape[1])
        side = torch.stack([heads < positions, heads > positions], dim=-1).to(states.dtype) * 4
        deps = self.deps(torch.cat([states, select(states, heads), side], dim=-1))
        return self.pos(states).float(), arcs, deps.float()

    def loss(self, states: Tensor, lengths: Tensor, samples: Sequence[Sample]) -> Tensor:
        heads = padded(sample["heads"] for sample in samples)
        pos, arcs, deps = self(states, lengths, heads.clamp(min=0))
        return (
            cross_entropy(pos, tag_targets((sample["pos"] for sample in samples), self.tags["pos"]))
            + cross_entropy(arcs, heads)
            + cross_entropy(deps, tag_targets((sample["deps"] for sample in samples), self.tags["deps"]))
        )


class MaskedHead(nn.Module):
    """Maps a state into the space of the character vectors, to guess a hidden character."""

    def __init__(self, inventory: Inventory, inputs: int, character_width: int) -> None:
        super().__init__()
        self.project = nn.Linear(inputs, character_width)
        self.bias = nn.Parameter(torch.zeros(inventory.n_rows))
        self.scale = character_width**-0.5

    def forward(self, states: Tensor, characters: Tensor) -> Tensor:
        return nn.functional.linear(self.project(states) * self.scale, characters, self.bias)
