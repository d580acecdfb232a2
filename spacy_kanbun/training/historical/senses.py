"""Training the sense tagger."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...ml.alphabet import Ints
from ...ml.inventory import FORBIDDEN
from ...ml.japanese.features import Features
from ...ml.japanese.senses import Options, SenseTagger
from ...ml.runtime import Graphs, stacked
from ...ml.torch_backend.batches import padded
from ...ml.torch_backend.export import to_onnx
from ...ml.torch_backend.layers import Linear, SequenceDropout
from ...ml.torch_backend.word_encoder import WordEncoder
from .loop import Student
from .sense_corpus import SETTLED, Analysed

QUERY_WIDTH = 64
# A word has far more settled labels than a sampled one has labels, so each counts for less.
_SETTLED_WEIGHT = 0.25


class Item(NamedTuple):
    """choices (list): For each labelled word with several senses: its place, its senses, the right one, its weight."""

    work: int
    rows: Ints
    choices: list[tuple[int, Options, int, float]]


def _weighed(label: str) -> tuple[str, float]:
    return label.removesuffix(SETTLED), _SETTLED_WEIGHT if label.endswith(SETTLED) else 1.0


def _tables(sentences: Sequence[Analysed], word_codes: Mapping[tuple[str, str], str]) -> dict[str, Any]:
    counts: dict[str, Any] = defaultdict(Counter)
    for (lexeme, _), code in word_codes.items():
        counts[lexeme][code] += _SETTLED_WEIGHT
    for sentence in sentences:
        for place, label in sentence.senses.items():
            code, weight = _weighed(label)
            counts[sentence.words[place].lexeme][code] += weight
    features = Features.collect((sentence.work, sentence.words) for sentence in sentences)
    return {
        "features": features.names,
        "works": features.works,
        "counts": {lexeme: dict(found) for lexeme, found in counts.items()},
        "codes": sorted({code for found in counts.values() for code in found}),
        "senses": sorted(lexeme + code for lexeme, found in counts.items() if len(found) > 1 for code in found),
    }


class _Queries(nn.Module):
    def __init__(self, encoder: WordEncoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.output = nn.Sequential(SequenceDropout(), Linear(encoder.width, QUERY_WIDTH))

    def forward(self, rows: Tensor, works: Tensor, lengths: Tensor) -> Tensor:
        return self.output(self.encoder(rows, works, lengths))


class SenseStudent(Student[Item, SenseTagger]):
    """
    work_prefix (bool): Tell the network the title, as the paper's book prefix does.
    work_classifier (float): The weight of the paper's second task, telling the work from the sentence.
    """

    def __init__(
        self, sentences: Sequence[Analysed], word_codes: Mapping[tuple[str, str], str], *, feature_width: int,
        width: int, depth: int, work_prefix: bool, work_classifier: float,
    ) -> None:  # fmt: skip
        super().__init__()
        self.work_prefix, self.work_classifier = work_prefix, work_classifier
        self.tagger = tagger = SenseTagger(_tables(sentences, word_codes), Graphs({}))
        self.items = [item for item in map(self._item, sentences) if item.choices]
        self.queries = _Queries(WordEncoder(tagger.features, feature_width, width, depth))
        self.codes = nn.Embedding(len(tagger.code_rows) + 1, QUERY_WIDTH, padding_idx=0)
        self.senses = nn.Embedding(len(tagger.sense_rows) + 1, QUERY_WIDTH, padding_idx=0)
        for table in (self.codes, self.senses):
            nn.init.normal_(table.weight[1:], std=0.01)
        self.works = nn.Linear(width, len(tagger.features.works) + 1)

    def _item(self, sentence: Analysed) -> Item:
        choices = []
        for place, label in sentence.senses.items():
            (code, weight), lexeme = _weighed(label), sentence.words[place].lexeme
            if len(codes := list(self.tagger.tables["counts"][lexeme])) > 1:
                choices.append((place, self.tagger.options(lexeme, codes), codes.index(code), weight))
        features = self.tagger.features
        return Item(features.work_row(sentence.work), features.rows(sentence.words), choices)

    def epoch(self) -> list[Item]:
        return self.items

    def size(self, item: Item) -> int:
        return len(item.rows)

    def losses(self, batch: Sequence[Item]) -> dict[str, Tensor]:
        works, lengths = torch.tensor([item.work for item in batch]), torch.tensor([len(item.rows) for item in batch])
        rows = torch.from_numpy(stacked([item.rows for item in batch]))
        states = self.queries.encoder(rows, works * self.work_prefix, lengths)
        sentences = [row for row, item in enumerate(batch) for _ in item.choices]
        places, options, targets, weights = zip(*(choice for item in batch for choice in item.choices), strict=True)
        queries = self.queries.output(states)[sentences, list(places)]
        vectors = self.codes(padded((o.code_rows for o in options), 0)) + self.senses(
            padded((o.sense_rows for o in options), 0)
        )
        priors = padded((found.priors for found in options), FORBIDDEN)  # type: ignore[arg-type, misc]
        scores = (vectors * queries[:, None]).sum(-1).float() + priors
        each = nn.functional.cross_entropy(scores, torch.tensor(targets), reduction="none")
        losses = {"senses": each @ torch.tensor(weights)}
        if self.work_classifier:
            guessed = self.works(states[:, 0]).float()
            losses["works"] = self.work_classifier * nn.functional.cross_entropy(guessed, works, reduction="sum")
        return losses

    def export(self) -> SenseTagger:
        vectors = {
            f"{name}_vectors": np.array(table.weight.detach())
            for name, table in (("code", self.codes), ("sense", self.senses))
        }
        tables: dict[str, Any] = self.tagger.tables | vectors | ({} if self.work_prefix else {"works": []})
        return SenseTagger(tables, Graphs({"queries": to_onnx(self.queries, *WordEncoder.example_inputs())}))
