"""The training loop that the analyser, the sense tagger and the translator share."""

import logging
import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from ...ml.folders import CHECKPOINT, write_files
from ...ml.japanese.weights import Weights
from ...ml.runtime import batches_by_length
from ...ml.torch_backend.layers import HAS_BFLOAT16, set_dropout

logger = logging.getLogger("spacy_kanbun")

Item = TypeVar("Item")
Model = TypeVar("Model", bound=Weights)


@dataclass(frozen=True)
class Schedule:
    """The [training] section of a config."""

    steps: int
    batch_size: int
    learn_rate: float
    dropout: float
    weight_decay: float = 0.03
    evaluations: int = 4


class Student(nn.Module, Generic[Item, Model]):
    """A network in training, with its corpus."""

    def epoch(self) -> Sequence[Item]:
        raise NotImplementedError

    def size(self, item: Item) -> int:
        raise NotImplementedError

    def losses(self, batch: Sequence[Item]) -> dict[str, Tensor]:
        """Summed over the batch."""
        raise NotImplementedError

    def export(self) -> Model:
        raise NotImplementedError


def seed_all(seed: int = 0) -> None:
    random.seed(seed)
    np.random.seed(seed)
    torch.manual_seed(seed)


def _batches(student: Student[Item, Any], size: int) -> Iterator[list[Item]]:
    while True:
        items = list(student.epoch())
        if not items:
            raise ValueError("There is nothing to train on.")
        random.shuffle(items)
        batches = list(batches_by_length([student.size(item) for item in items], size))
        random.shuffle(batches)
        yield from ([items[index] for index in batch] for batch in batches)


def fit(
    student: Student[Any, Model], schedule: Schedule, evaluate: Callable[[Model], dict[str, float]], output: Path
) -> None:
    """Train, and keep in `output` the weights with the best mean dev score. An interrupted run resumes."""
    parameters = [parameter for parameter in student.parameters() if parameter.requires_grad]
    optimizer = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=schedule.weight_decay, fused=True)
    done, best = 0, -1.0
    if (output / CHECKPOINT).exists():
        weights, moments, done, best = torch.load(output / CHECKPOINT)
        student.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    set_dropout(student, schedule.dropout)
    totals: Counter[str] = Counter()
    started = time.monotonic()
    steps: Iterable[int] = range(done + 1, schedule.steps + 1)
    for step, batch in zip(steps, _batches(student.train(), schedule.batch_size), strict=False):
        progress = step / schedule.steps
        optimizer.param_groups[0]["lr"] = schedule.learn_rate * min(progress / 0.03, (1.01 - progress) / 0.6, 1)
        with torch.autocast("cpu", torch.bfloat16, enabled=HAS_BFLOAT16):
            losses = student.losses(batch)
        (torch.stack(list(losses.values())).sum() / schedule.batch_size).backward()
        nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        optimizer.step()
        optimizer.zero_grad()
        totals.update({name: loss.item() / schedule.batch_size / 100 for name, loss in losses.items()})  # type: ignore[arg-type]
        if step % 100 == 0:
            logger.info("step %d, %d s: %s", step, time.monotonic() - started, _figures(totals, 1, 3))
            totals.clear()
        if step * schedule.evaluations % schedule.steps < schedule.evaluations:
            model = student.eval().export()
            scores = evaluate(model)
            logger.info("dev at step %d: %s", step, _figures(scores, 100, 2))
            if (score := sum(scores.values()) / max(len(scores), 1)) >= best:
                best = score
                write_files(model.to_files(), output)
            torch.save((student.train().state_dict(), optimizer.state_dict(), step, best), output / CHECKPOINT)


def _figures(values: Any, scale: int, digits: int) -> str:
    return ", ".join(f"{name} {scale * value:.{digits}f}" for name, value in values.items())
