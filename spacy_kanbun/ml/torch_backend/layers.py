"""Building blocks. All take right-padded batches, and padding never changes a result."""

import torch
from torch import Tensor, nn

from . import quantized

# Half precision is several times faster where the processor has it, and far slower where it has not.
HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


class SequenceDropout(nn.Dropout):
    """Drops the same features all along a sentence, which on a CPU is far cheaper than a mask a position."""

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        return states * super().forward(states.new_ones(states.shape[0], 1, states.shape[2]))


def set_dropout(network: nn.Module, rate: float) -> None:
    for module in network.modules():
        if isinstance(module, SequenceDropout):
            module.p = rate


def select(states: Tensor, positions: Tensor) -> Tensor:
    """For each sentence, its states at the given positions."""
    starts = torch.arange(states.shape[0])[:, None] * states.shape[1]
    return nn.functional.embedding(positions + starts, states.flatten(0, 1))


def is_real(states: Tensor, lengths: Tensor) -> Tensor:
    """False at padding."""
    return torch.arange(states.shape[1]) < lengths[:, None]


class Linear(nn.Linear):
    """A linear layer that is exported with eight-bit arithmetic."""

    def __init__(self, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__(inputs, outputs, bias)
        self.reach = quantized.Reach()

    def forward(self, states: Tensor) -> Tensor:
        return quantized.linear(states, self.weight, self.bias, self.reach)


class BiLSTM(nn.Module):
    """Two one-way LSTMs: packed sequences would leave torch's fast CPU kernel."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.dropout = SequenceDropout()
        self.reach = quantized.Reach()
        self.rightward = nn.LSTM(inputs, width // 2, batch_first=True)
        self.leftward = nn.LSTM(inputs, width // 2, batch_first=True)

    @property
    def directions(self) -> tuple[nn.LSTM, nn.LSTM]:
        return self.rightward, self.leftward

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        states = self.dropout(self.reach(states))
        positions = torch.arange(states.shape[1])
        mirrored = torch.where(is_real(states, lengths), lengths[:, None] - 1 - positions, positions)
        leftward = select(self.leftward(select(states, mirrored))[0], mirrored)
        return torch.cat([self.rightward(states)[0], leftward], dim=-1)


class Context(nn.Module):
    """A stack of residual BiLSTMs."""

    def __init__(self, inputs: int, width: int, depth: int) -> None:
        super().__init__()
        self.shortcut = nn.Identity() if inputs == width else Linear(inputs, width, bias=False)
        self.layers = nn.ModuleList(BiLSTM(width if level else inputs, width) for level in range(depth))
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(depth))

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        for level, (layer, norm) in enumerate(zip(self.layers, self.norms, strict=True)):
            # An LSTM's output is small beside a normalised state; unscaled, deep layers start slowly.
            states = norm((states if level else self.shortcut(states)) + 3 * layer(states, lengths))
        return states


def projection(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(SequenceDropout(), Linear(inputs, outputs), nn.ReLU())


class Pointer(nn.Module):
    """Scores each position as the target of each other, from their states and their distance."""

    REACH = 16

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.source = projection(inputs, width)
        self.target = projection(inputs, width)
        self.query = nn.Linear(width, width)
        self.by_distance = nn.Linear(width, 2 * self.REACH + 1)
        self.scale = width**-0.5

    def forward(self, states: Tensor) -> Tensor:
        source = self.source(states)
        positions = torch.arange(states.shape[1])
        distance = (positions[None, :] - positions[:, None]).clamp(-self.REACH, self.REACH) + self.REACH
        by_distance = self.by_distance(source).gather(2, distance.expand(states.shape[0], -1, -1))
        return (self.query(source) @ self.target(states).transpose(1, 2) * self.scale + by_distance).float()


def cross_entropy(logits: Tensor, targets: Tensor) -> Tensor:
    """Summed over the labelled positions."""
    return nn.functional.cross_entropy(logits.flatten(0, -2).float(), targets.flatten(), reduction="sum")
