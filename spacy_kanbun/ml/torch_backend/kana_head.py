"""The head that predicts the kana of each step, running over the states in reading order."""

import re
import zlib
from collections.abc import Sequence
from functools import cache
from typing import Self

import torch
from torch import Tensor, nn

from ...kundoku.styles import STYLES, parse_label
from ..inventory import Inventory
from ..samples import UNLABELLED, Kind, Sample, steps_of
from . import quantized
from .batches import padded
from .layers import Context, is_real, projection, select

FEATURE_ROWS = 8192
TRANSITION_RANK = 24
TRAINING_CANDIDATES = 8
CHARACTER_WIDTH = 48

_COLUMNS = [
    "かがさざただなはばまやらわ",
    "きぎしじちぢにひびみいりゐ",
    "くぐすずつづぬふぶむゆるう",
    "けげせぜてでねへべめえれゑ",
]
_COLUMN = {kana: "aiue"[column] for column, kanas in enumerate(_COLUMNS) for kana in kanas}
_ROW = {kana: str(row) for kanas in _COLUMNS for row, kana in enumerate(kanas)}
_TAIL = re.compile("(?:ん|こと|しめ|しむ|て|に|を|は|ば|が|の|と|も|ども|や|か|ぞ|より|のみ|して|なり|たり)*$")


@cache
def _feature_rows(label: str) -> tuple[int, ...]:
    """A label is the sum of its parts, so that 学びて learns from 遊びて and from 読みて."""
    stem, okurigana = parse_label(label)
    tail = _TAIL.search(okurigana, min(1, len(okurigana)))[0]  # type: ignore[index]
    word = okurigana.removesuffix(tail)
    inflecting = word[:-1] if len(word) > 1 and word[-1] in "るれ" and _COLUMN.get(word[-2]) == "u" else word
    last = inflecting[-1:]
    features = [
        label,
        f"{stem}|{word}",
        f"{stem}|{inflecting[:-1]}{_ROW.get(last, last)}",
        f"{stem}|{_ROW.get(okurigana[:1], okurigana[:1])}",
        f"{_COLUMN.get(last, last)}{word[len(inflecting) :]}+{tail}",
        tail,
        (stem + okurigana)[-1:],
        (stem + okurigana)[-2:],
    ]
    return tuple(zlib.crc32(f"{slot}:{feature}".encode()) % FEATURE_ROWS for slot, feature in enumerate(features))


class KanaHead(nn.Module):
    """A BiLSTM in reading order under a CRF that weighs only each step's best few labels."""

    def __init__(self, inventory: Inventory, *, width: int, depth: int) -> None:
        super().__init__()
        self.inventory = inventory
        self.characters = nn.Embedding(inventory.n_rows, CHARACTER_WIDTH)
        self.roles = nn.Embedding(len(Kind), width)
        self.styles = nn.Embedding(len(STYLES), width)
        self.lexical = nn.Linear(CHARACTER_WIDTH, width, bias=False)
        self.context = Context(width, width, depth)
        self.hidden = projection(width, width * 3 // 4)
        self.reach = quantized.Reach()
        self.pause = nn.Linear(width * 3 // 4, 1)
        self.parts = (width * 3 // 4, 1, TRANSITION_RANK, TRANSITION_RANK)
        self.features = nn.Embedding(FEATURE_ROWS, sum(self.parts))
        nn.init.normal_(self.features.weight, std=0.02)
        for embedding in (self.characters, self.roles, self.styles):
            nn.init.normal_(embedding.weight, std=0.2)
        self._label_features = torch.empty(0)

    def _label_vectors(self) -> Tensor:
        if len(self._label_features) != len(self.inventory.labels):
            self._label_features = torch.tensor([_feature_rows(label) for label in self.inventory.labels])
        return nn.functional.embedding_bag(self._label_features, self.features.weight, mode="sum")

    def train(self, mode: bool = True) -> Self:
        """Out of training the label vectors are summed once, and the ONNX graph holds them as a constant."""
        if self.training and not mode:
            self._fixed_label_vectors = self._label_vectors().detach().half()
        return super().train(mode)

    def _scores(
        self, memory: Tensor, rows: Tensor, positions: Tensor, roles: Tensor, styles: Tensor, lengths: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        states = select(memory + self.lexical(self.characters(rows)), positions)
        hidden = self.hidden(self.context(states + self.roles(roles) + self.styles(styles)[:, None], lengths))
        labels = self._label_vectors() if self.training else self._fixed_label_vectors.float()
        weights, bias, before, after = labels.split(self.parts, dim=-1)
        logits = quantized.linear(hidden, weights, bias[:, 0], self.reach)
        return logits.float().log_softmax(-1), self.pause(hidden)[..., 0].float(), before, after

    def forward(
        self,
        memory: Tensor,
        rows: Tensor,
        positions: Tensor,
        roles: Tensor,
        styles: Tensor,
        lengths: Tensor,
        masks: Tensor,
        mask_rows: Tensor,
        wanted: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The `len(wanted)` best labels that each step's mask allows, their scores, transitions and pauses."""
        scores, pauses, before, after = self._scores(memory, rows, positions, roles, styles, lengths)
        scores, candidates = (scores + nn.functional.embedding(mask_rows, masks)).topk(wanted.shape[0])
        return candidates, scores, _transitions(candidates, before, after), pauses

    def loss(self, memory: Tensor, rows: Tensor, samples: Sequence[Sample]) -> Tensor:
        steps = [steps_of(sample["kinds"], sample["waits"]) for sample in samples]
        lengths = torch.tensor([len(sentence) for sentence in steps])
        scores, pauses, before, after = self._scores(
            memory,
            rows,
            padded(([position for position, _ in sentence] for sentence in steps), 0),
            padded(([role for _, role in sentence] for sentence in steps), 0),
            torch.tensor([STYLES.index(sample["style"]) for sample in samples]),
            lengths,
        )
        known = self.inventory.labels
        gold = padded([UNLABELLED if label is None else known[label] for label in s["labels"]] for s in samples)
        real = is_real(gold, lengths)
        paused = padded(([i in s["pauses"] for i in range(len(s["labels"]))] for s in samples), 0).float()
        pause_loss = nn.functional.binary_cross_entropy_with_logits(pauses[real], paused[real], reduction="sum")

        # The gold label comes first among the candidates; an unlabelled step takes the best one as gold.
        with torch.no_grad():
            ranking = scores.scatter_add(2, gold.clamp(min=0)[..., None], 1e4 * (gold >= 0)[..., None])
            candidates = ranking.topk(min(TRAINING_CANDIDATES, len(known))).indices
        unary = scores.gather(2, candidates)
        chain_loss = _chain_loss(unary, _transitions(candidates, before, after), real)
        return (chain_loss - unary[..., 0][gold >= 0].sum()) / 2 + pause_loss


def _transitions(candidates: Tensor, before: Tensor, after: Tensor) -> Tensor:
    """The score of each candidate after each candidate of the step before; the first step's is unused."""
    earlier = torch.cat([candidates[:, :1], candidates[:, :-1]], dim=1)
    return (
        nn.functional.embedding(earlier, before) @ nn.functional.embedding(candidates, after).transpose(2, 3)
    ).float()


def _chain_loss(unary: Tensor, transitions: Tensor, real: Tensor) -> Tensor:
    """The CRF's negative log-likelihood of the path through every first candidate."""
    moves = transitions + unary[:, :, None, :]
    totals = unary[:, 0]
    for move, active in zip(moves.unbind(1)[1:], real.unbind(1)[1:], strict=True):
        totals = torch.where(active[:, None], (totals[:, :, None] + move).logsumexp(1), totals)
    gold = unary[:, 0, 0].sum() + moves[:, 1:, 0, 0][real[:, 1:]].sum()
    return totals.logsumexp(1).sum() - gold
