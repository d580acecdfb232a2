"""Training the translator."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...historical.rewording import negates
from ...ml.alphabet import Ints
from ...ml.japanese.features import Features
from ...ml.japanese.translator import ACTIONS, COMMON_PIECES, NOTHING, OWN_PIECES, Translator
from ...ml.runtime import Graphs, stacked
from ...ml.torch_backend.export import to_onnx
from ...ml.torch_backend.layers import select
from ...ml.torch_backend.piece_decoder import PieceDecoder
from ...ml.torch_backend.word_encoder import WordEncoder
from .editing import Script
from .loop import Student

SMOOTHING = 0.05
# A word may bring in a negation if it does so this often: かひなし, 難し, べし.
_NEGATED_SHARE = 0.08
_PLACE, _PREVIOUS, _ACTION, _TARGET, _MOVES_ON = range(5)


class Item(NamedTuple):
    """
    steps (Ints): Step × its word, the piece and action before, the piece to write, and whether it moves on.
    rivals (Ints): The pieces other than the common ones that the search would weigh.
    """

    work: str
    rows: Ints
    steps: Ints
    rivals: Ints


def _tables(scripts: Sequence[Script]) -> dict[str, Any]:
    counts: Counter[str] = Counter()
    of_lexeme: dict[str, Counter[str]] = defaultdict(Counter)
    seen: Counter[str] = Counter()
    negated: Counter[str] = Counter()
    for script in scripts:
        for word, steps in zip(script.words, script.steps, strict=True):
            spelled = [step.text for step in steps if step.text and step.action == NOTHING]
            counts.update(spelled)
            of_lexeme[word.lexeme].update(spelled)
            seen[word.lexeme] += 1
            negated[word.lexeme] += any(map(negates, spelled))
    pieces = [""] * ACTIONS + [piece for piece, _ in counts.most_common()]
    rows = {piece: row for row, piece in enumerate(pieces) if row >= COMMON_PIECES}
    own = {
        lexeme: [rows[p] for p, _ in found.most_common() if p in rows][:OWN_PIECES]
        for lexeme, found in of_lexeme.items()
    }
    common = {piece: row for row, piece in enumerate(pieces[:COMMON_PIECES])}
    features = Features.collect((script.work, script.words) for script in scripts)
    return {
        "features": features.names,
        "works": features.works,
        "pieces": pieces,
        "own_pieces": {lexeme: found for lexeme, found in own.items() if found},
        "common_pieces": {lexeme: [common[p] for p in found if p in common] for lexeme, found in of_lexeme.items()},
        "negated": sorted(lexeme for lexeme, count in negated.items() if count >= _NEGATED_SHARE * seen[lexeme]),
    }


class TranslatorStudent(Student[Item, Translator]):
    """passes (Mapping[str, float]): How often an epoch takes each pair of a work, where not once."""

    def __init__(
        self, scripts: Sequence[Script], *, passes: Mapping[str, float], feature_width: int, width: int, depth: int,
        decoder_width: int,
    ) -> None:  # fmt: skip
        super().__init__()
        self.passes = passes
        self.translator = Translator(_tables(scripts) | {"state_width": 2 * decoder_width}, Graphs({}))
        self.items = [self.item(script) for script in scripts]
        self.encoder = WordEncoder(self.translator.features, feature_width, width, depth)
        self.decoder = PieceDecoder(len(self.translator.pieces), width, feature_width, decoder_width)

    def item(self, script: Script) -> Item:
        rows, previous, steps = self.translator.piece_rows, (NOTHING, NOTHING), []
        for place, written in enumerate(script.steps):
            for number, (text, action) in enumerate(written, 1):
                piece = rows.get(text, NOTHING)
                steps.append(
                    (place, previous[0], previous[1] + ACTIONS * (number == 1), action or piece, number == len(written))
                )
                previous = piece, action
        rivals = {piece for word in script.words for piece in self.translator.own_pieces(word)}
        rivals |= {step[_TARGET] for step in steps}
        return Item(script.work, self.translator.features.rows(script.words), np.array(steps), np.array(list(rivals)))

    def epoch(self) -> list[Item]:
        return [item for item in self.items for _ in range(int(self.passes.get(item.work, 1) + random.random()))]

    def size(self, item: Item) -> int:
        return len(item.steps)

    def losses(self, batch: Sequence[Item]) -> dict[str, Tensor]:
        works = torch.tensor([self.translator.features.work_row(item.work) for item in batch])
        lengths = torch.tensor([len(item.rows) for item in batch])
        words = self.encoder(torch.from_numpy(stacked([item.rows for item in batch])), works, lengths)
        steps = torch.from_numpy(stacked([item.steps for item in batch]))
        queries = self.decoder.read(steps[..., _PREVIOUS : _ACTION + 1], select(words, steps[..., _PLACE]))
        is_real = torch.arange(steps.shape[1]) < torch.tensor([len(item.steps) for item in batch])[:, None]
        queries, steps = queries[is_real], steps[is_real]
        # Only the pieces that the search would weigh somewhere in this batch compete.
        common = np.arange(min(COMMON_PIECES, len(self.translator.pieces)))
        rivals = torch.from_numpy(np.unique(np.concatenate([common, *(item.rivals for item in batch)])))
        scores = (self.decoder.piece_queries(queries) @ self.decoder.next(rivals).T).float()
        targets = steps[:, _TARGET].contiguous()
        moves = self.decoder.move_scores(queries, targets)
        functional = nn.functional
        return {
            "pieces": functional.cross_entropy(
                scores, torch.searchsorted(rivals, targets), reduction="sum", label_smoothing=SMOOTHING
            ),
            "moves": functional.binary_cross_entropy_with_logits(moves, steps[:, _MOVES_ON].float(), reduction="sum"),
        }

    def export(self) -> Translator:
        step = [
            torch.zeros(2, 2 * self.decoder.width),
            torch.zeros(2, 2, dtype=torch.long),
            torch.zeros(2, self.encoder.width),
            torch.zeros(2, OWN_PIECES, dtype=torch.long),
        ]
        graphs = {
            "encoder": to_onnx(self.encoder, *self.encoder.example_inputs()),
            "decoder": to_onnx(self.decoder, step, [1] * 4),
        }
        return Translator(self.translator.tables, Graphs(graphs))
