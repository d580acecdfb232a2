"""Li and Cao's ablation on a small network: every set of auxiliary tasks, and their way of tagging marks."""

import io
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

from spacy.training import Corpus
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_config

from ..ml.settings import AUXILIARY_TASKS

COLUMNS = ("kakikudashi_bleu", "order_tau", "order_pmr", "order_exact", "order_pass_rate")
_MODEL = "components.kanbun_network.model"


def variants() -> dict[str, dict[str, Any]]:
    """The config overrides of each run."""
    runs: dict[str, dict[str, Any]] = {"none": {}, "none, marks tagged directly": {f"{_MODEL}.marks": "tags"}}
    for size in range(1, len(AUXILIARY_TASKS) + 1):
        runs |= {"+".join(tasks): {f"{_MODEL}.auxiliary": list(tasks)} for tasks in combinations(AUXILIARY_TASKS, size)}
    return runs


def run_variant(config: Path, overrides: dict[str, Any]) -> Iterator[float]:
    """Train, and yield the dev scores. Every run sees the same batches in the same order."""
    nlp = init_nlp(load_config(config, overrides=overrides))
    train(nlp, stdout=io.StringIO())
    scores = nlp.evaluate(Corpus(nlp.config.interpolate()["paths"]["dev"])(nlp))
    return (100 * scores[column] for column in COLUMNS)
