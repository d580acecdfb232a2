"""The trainable network: losses for every task, the optimiser, and the way to and from ONNX."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ..alphabet import FIRST_CHARACTER_ROW, MASK_ROW, UNKNOWN_ROW
from ..inventory import Inventory
from ..samples import Sample
from ..settings import LSTMSettings, Settings
from ..tagging import KUTOTEN
from .batches import padded, tag_targets
from .encoders import LSTMEncoder, TransformerEncoder
from .export import load_onnx, to_onnx
from .heads import MaskedHead, SyntaxHead, Tagger
from .kana_head import KanaHead
from .layers import HAS_BFLOAT16, cross_entropy, set_dropout
from .order_head import OrderHead
from .vectors import initialize_vectors

MASKED_SHARE = 0.15
UNKNOWN_SHARE = 0.01
# Li and Cao's share of the loss for none, one, two, and more auxiliary tasks.
AUXILIARY_WEIGHTS = (0.0, 0.2, 0.3, 0.4, 0.4)


class Learner(nn.Module):
    def __init__(self, settings: Settings, inventory: Inventory) -> None:
        super().__init__()
        self.settings = settings
        self.inventory = inventory
        source, width = settings.encoder, settings.head_width
        self.encoder: LSTMEncoder | TransformerEncoder = (
            LSTMEncoder(inventory, **vars(source))
            if isinstance(source, LSTMSettings)
            else TransformerEncoder(inventory, source.transformer, source.tokenizer)
        )
        inputs = self.encoder.width
        self.order = OrderHead(inventory, inputs, width=width, marks=settings.marks, auxiliary=settings.auxiliary)
        self.kana = KanaHead(inventory, width=width, depth=settings.kana_depth)
        self.punctuation = Tagger(inputs, width // 2, len(KUTOTEN))
        self.words = Tagger(inputs, width, len(inventory.tags["words"]))
        self.syntax = SyntaxHead(inventory, inputs, width)
        if isinstance(source, LSTMSettings):
            self.masked = MaskedHead(inventory, inputs, source.character_width)
        self._optimizer: torch.optim.Optimizer | None = None

    def start_from_text(self, texts: Sequence[str]) -> None:
        if isinstance(self.encoder, LSTMEncoder):
            initialize_vectors(self.encoder, self.inventory, texts)

    def losses(self, samples: Sequence[Sample], dropout: float) -> dict[str, Tensor]:
        """The summed loss of each task, for samples that all have the same annotation."""
        self.train()
        set_dropout(self, dropout)
        first = samples[0]
        true_rows, lengths = self.inventory.padded_rows([sample["text"] for sample in samples])
        masking = first.get("masked", False) and isinstance(self.encoder, LSTMEncoder)
        hidden = np.random.random(true_rows.shape) < (MASKED_SHARE if masking else UNKNOWN_SHARE)
        hidden &= true_rows >= FIRST_CHARACTER_ROW
        shown = np.where(hidden, MASK_ROW if masking else UNKNOWN_ROW, true_rows)
        inputs = [torch.from_numpy(array) for array in self.inventory.encoder_inputs(shown, lengths)]
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            states = self.encoder(*inputs)
            losses = self._task_losses(states, inputs[0], inputs[2], samples)
            if masking:
                logits = self.masked(states[torch.from_numpy(hidden)], self.encoder.characters.weight)  # type: ignore[union-attr]
                losses["masked"] = cross_entropy(logits, torch.from_numpy(true_rows[hidden]))
        return losses

    def _task_losses(
        self, states: Tensor, rows: Tensor, lengths: Tensor, samples: Sequence[Sample]
    ) -> dict[str, Tensor]:
        first = samples[0]
        losses = {}
        if "kinds" in first:
            kinds, returns, memory = self.order(states, lengths)
            losses["order"] = self.settings.order_weight * self.order.loss(kinds, returns, samples)
            if "labels" in first:
                losses["kana"] = self.kana.loss(memory, rows, samples)
        if "kutoten" in first:
            targets = padded([int(digit) for digit in sample["kutoten"]] for sample in samples)
            losses["punctuation"] = cross_entropy(self.punctuation(states, lengths), targets)
        if "words" in first:
            targets = tag_targets((sample["words"] for sample in samples), self.inventory.tags["words"])
            losses["words"] = cross_entropy(self.words(states, lengths), targets)
        if "heads" in first:
            if self.settings.syntax_weight:
                losses["syntax"] = self.settings.syntax_weight * self.syntax.loss(states, lengths, samples)
            if share := AUXILIARY_WEIGHTS[len(self.settings.auxiliary)]:
                losses["auxiliary"] = share / (1 - share) * self.order.auxiliary.loss(states, samples)
        return losses

    def step(self, learn_rate: float, weight_decay: float, max_norm: float) -> None:
        """Apply and clear the gradients. Torch's fused AdamW is many times faster here than Thinc's."""
        if self._optimizer is None:
            groups: dict[float, list[nn.Parameter]] = defaultdict(list)
            for name, parameter in self.named_parameters():
                if parameter.requires_grad:
                    groups[self.settings.encoder_rate if name.startswith("encoder.") else 1.0].append(parameter)
            self._optimizer = torch.optim.AdamW(
                [{"params": parameters, "rate": rate} for rate, parameters in groups.items()],
                betas=(0.9, 0.98),
                fused=True,
            )
        for group in self._optimizer.param_groups:
            group.update(lr=learn_rate * group["rate"], weight_decay=weight_decay)
        if max_norm:
            nn.utils.clip_grad_norm_(self.parameters(), max_norm, foreach=True)
        self._optimizer.step()
        self._optimizer.zero_grad()

    def run(self, part: str, *arrays: Any) -> list[Any]:
        """What the part's ONNX file would give."""
        if self.training:
            self.eval()
        is_large = part == "encoder" and isinstance(self.encoder, TransformerEncoder)
        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16 and is_large):
            outputs = getattr(self, part)(*map(torch.from_numpy, arrays))
        outputs = outputs if isinstance(outputs, tuple) else (outputs,)
        return [(output.float() if output.is_floating_point() else output).numpy() for output in outputs]

    def _example_inputs(self) -> dict[str, list[tuple[Tensor, int]]]:
        """For each exported part: an example of each input, and how many of its axes vary."""
        rows, lengths = (torch.zeros(2, 3, dtype=torch.long), 2), (torch.tensor([3, 2]), 1)
        states, memory = (torch.zeros(2, 3, self.encoder.width), 2), (torch.zeros(2, 3, self.settings.head_width), 2)
        masks, styles = (torch.zeros(2, len(self.inventory.labels)), 1), (torch.zeros(2, dtype=torch.long), 1)
        examples = {part: [states, lengths] for part in ("order", "punctuation", "words", "syntax")}
        examples["kana"] = [memory, rows, rows, rows, styles, lengths, masks, rows, (torch.zeros(1), 1)]
        if isinstance(self.encoder, LSTMEncoder):
            examples["encoder"] = [rows, (torch.zeros(2, 4, dtype=torch.long), 2), lengths]
            examples["masked"] = [states, (self.encoder.characters.weight.detach(), 0)]
        return examples

    def export(self) -> dict[str, bytes]:
        self.eval()
        return {
            part: to_onnx(getattr(self, part), [tensor.clone() for tensor, _ in inputs], [axes for _, axes in inputs])
            for part, inputs in self._example_inputs().items()
        }

    def load(self, parts: Mapping[str, bytes]) -> None:
        for part, data in parts.items():
            load_onnx(getattr(self, part), data)
