"""The head that predicts reading order, and the auxiliary tasks stacked under it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ..inventory import FORBIDDEN, Inventory
from ..order import MARK_TAGS, marks_of
from ..samples import UNLABELLED, Kind, Sample
from ..settings import AUXILIARY_TASKS
from ..trees import CONTINUATION
from .batches import padded, tag_targets
from .layers import Linear, Pointer, cross_entropy, is_real, projection

# From the lowest in the stack to the highest.


class AuxiliaryStack(nn.Module):
    """Li and Cao's auxiliary taggers. Each sees the states and the logits of those below it."""

    def __init__(self, inventory: Inventory, inputs: int, tasks: Sequence[str]) -> None:
        super().__init__()
        if unknown := set(tasks) - set(AUXILIARY_TASKS):
            raise ValueError(f"Unknown auxiliary tasks {sorted(unknown)}. Choose from {AUXILIARY_TASKS}.")
        self.tags = inventory.tags
        sizes = {"segmentation": 2, "pos": len(self.tags["pos"]), "arc": 16, "type": len(self.tags["deps"])}
        self.taggers = nn.ModuleDict()
        for task in (task for task in AUXILIARY_TASKS if task in tasks):
            self.taggers[f"{task}_tagger"] = nn.Linear(inputs, sizes[task])
            inputs += sizes[task]
        self.width = inputs

    def forward(self, states: Tensor) -> Tensor:
        for tagger in self.taggers.values():
            # Raw logits grow to many times the size of a state's features.
            states = torch.cat([states, tagger(states) / 4], dim=-1)
        return states

    def loss(self, states: Tensor, samples: Sequence[Sample]) -> Tensor:
        targets = {
            "segmentation": padded([dep == CONTINUATION for dep in s["deps"]] for s in samples).long(),
            "pos": tag_targets((s["pos"] for s in samples), self.tags["pos"]),
            "arc": padded(_four_bit_arcs(s["heads"]) for s in samples),
            "type": tag_targets((s["deps"] for s in samples), self.tags["deps"]),
        }
        logits = self(states)[..., states.shape[-1] :].split([t.out_features for t in self.taggers.values()], dim=-1)
        losses = [
            cross_entropy(4 * part, targets[name.removesuffix("_tagger")])
            for name, part in zip(self.taggers, logits, strict=True)
        ]
        return torch.stack(losses).sum()


def _four_bit_arcs(heads: Sequence[int]) -> list[int]:
    """Gómez-Rodríguez et al.'s labels: the head's side, outermost or not, left and right dependents."""
    labels = []
    for word, head in enumerate(heads):
        beyond = heads[word + 1 :] if head < word else heads[:word]
        bits = (head <= word, head not in beyond, word in heads[:word], word in heads[word + 1 :])
        labels.append(sum(bit << place for place, bit in enumerate(bits)))
    return labels


class OrderHead(nn.Module):
    """Gives each character's kind, what it waits for (or its mark), and the state that the kana head reads."""

    def __init__(self, inventory: Inventory, inputs: int, *, width: int, marks: str, auxiliary: Sequence[str]) -> None:
        super().__init__()
        self.auxiliary = AuxiliaryStack(inventory, inputs, auxiliary)
        inputs = self.auxiliary.width
        self.kinds = nn.Sequential(projection(inputs, width // 2), nn.Linear(width // 2, Kind.SECOND))
        self.tags_marks = marks == "tags"
        self.returns = nn.Linear(inputs, len(MARK_TAGS)) if self.tags_marks else Pointer(inputs, width * 3 // 4)
        self.memory = Linear(inputs, width)

    def forward(self, states: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        states = self.auxiliary(states)
        returns = self.returns(states).float()
        if not self.tags_marks:
            positions = torch.arange(states.shape[1])
            possible = (positions[None, :] > positions[:, None]) & is_real(states, lengths)[:, None, :]
            returns = returns.masked_fill(~possible, FORBIDDEN)
        return self.kinds(states).float().log_softmax(-1), returns.log_softmax(-1), self.memory(states)

    def loss(self, kinds: Tensor, returns: Tensor, samples: Sequence[Sample]) -> Tensor:
        if self.tags_marks:
            targets = tag_targets((marks_of(s["text"], s["kinds"], s["waits"]) for s in samples), MARK_TAGS)
        else:
            targets = padded([end if end > i else UNLABELLED for i, end in enumerate(s["waits"])] for s in samples)
        return cross_entropy(kinds, padded(s["kinds"] for s in samples)) + cross_entropy(returns, targets)
