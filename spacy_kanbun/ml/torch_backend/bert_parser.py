"""A UD parser over a character-level BERT: word boundaries and UPOS as tags, then a biaffine network over words."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import srsly
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import AutoConfig, AutoModel, AutoTokenizer

from ...historical.parses import ParsedWord
from ..samples import UNLABELLED
from ..trees import best_tree
from .batches import padded

FORMAT = 1
# The tag of a character that does not start a word.
INSIDE = 0
_WIDTH = 256
_DROPOUT = 0.2
_BATCH_CHARACTERS = 2000
_SETTINGS, _WEIGHTS = "parser.json", "parser.safetensors"


def character_ids(tokenizer: Any, rows: dict[str, int], texts: Sequence[str]) -> tuple[Tensor, Tensor]:
    """A padded batch with one id a character between the two special ones, and its attention mask."""
    first, unknown, last = tokenizer.cls_token_id, tokenizer.unk_token_id, tokenizer.sep_token_id
    ids = padded([[first, *(rows.get(character, unknown) for character in text), last] for text in texts], -1)
    return ids.clamp(min=0), ids >= 0


def text_batches(texts: Sequence[str], characters: int = _BATCH_CHARACTERS) -> list[list[int]]:
    """The indices of the texts that are not empty, in batches that need little padding."""
    batches: list[list[int]] = []
    for index in sorted((i for i, text in enumerate(texts) if text), key=lambda i: len(texts[i])):
        if not batches or len(batches[-1]) * len(texts[index]) >= characters:
            batches.append([])
        batches[-1].append(index)
    return batches


def _select(states: Tensor, indices: Tensor) -> Tensor:
    return states[torch.arange(len(states))[:, None], indices.clamp(min=0)]


def _projection(inputs: int) -> nn.Module:
    return nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(inputs, _WIDTH), nn.GELU())


class BertParser(nn.Module):
    """pos, deps (list[str]): The labels it can give."""

    def __init__(self, encoder: Any, tokenizer: Any, pos: list[str], deps: list[str]) -> None:
        super().__init__()
        self.encoder, self.tokenizer, self.pos, self.deps = encoder, tokenizer, pos, deps
        self.rows = tokenizer.get_vocab()
        self.longest = encoder.config.max_position_embeddings - 4
        hidden = encoder.config.hidden_size
        self.tagger = nn.Linear(hidden, len(pos) + 1)
        self.narrow = _projection(2 * hidden)
        self.context = nn.LSTM(_WIDTH, _WIDTH, batch_first=True, bidirectional=True)
        self.as_dependent, self.as_head = _projection(2 * _WIDTH), _projection(2 * _WIDTH)
        self.biaffine = nn.Linear(_WIDTH, _WIDTH)
        self.distance = nn.Embedding.from_pretrained(torch.zeros(33, 1), freeze=False)
        self.labeller = nn.Sequential(_projection(4 * _WIDTH), nn.Linear(_WIDTH, len(deps)))

    def _characters(self, texts: Sequence[str]) -> Tensor:
        ids, mask = character_ids(self.tokenizer, self.rows, texts)
        with torch.autocast("cpu", torch.bfloat16):
            return self.encoder(ids, attention_mask=mask).last_hidden_state[:, 1:-1].float()

    def _arcs(self, characters: Tensor, spans: Sequence[Sequence[tuple[int, int]]]) -> tuple[Tensor, Tensor]:
        """The states of the words, and word × head scores in which a root points to itself."""
        firsts = padded([[start for start, _ in row] for row in spans])
        lasts = padded([[end - 1 for _, end in row] for row in spans])
        words = self.narrow(torch.cat([_select(characters, firsts), _select(characters, lasts)], -1))
        packed = pack_padded_sequence(words, torch.tensor(list(map(len, spans))), True, enforce_sorted=False)
        words = pad_packed_sequence(self.context(packed)[0], batch_first=True)[0] + words.repeat(1, 1, 2)
        places = torch.arange(words.shape[1])
        distance = self.distance((places - places[:, None]).clamp(-16, 16) + 16).squeeze(-1)
        arcs = self.biaffine(self.as_dependent(words)) @ self.as_head(words).transpose(1, 2) / 4 + distance * 10
        return words, arcs.masked_fill(firsts[:, None, :] < 0, -1e4).log_softmax(-1)

    def _labels(self, words: Tensor, heads: Tensor) -> Tensor:
        return self.labeller(torch.cat([words, _select(words, heads)], -1))

    def loss(self, texts: Sequence[str], gold: Sequence[Sequence[ParsedWord]]) -> Tensor:
        characters = self._characters(texts)
        tags = padded([[INSIDE] * len(text) for text in texts])
        for row, sentence in enumerate(gold):
            tags[row, [word.start for word in sentence]] = torch.tensor([self.pos.index(w.pos) + 1 for w in sentence])
        words, arcs = self._arcs(characters, [[(word.start, word.end) for word in sentence] for sentence in gold])
        heads = padded([[word.head for word in sentence] for sentence in gold])
        deps = padded([[self.deps.index(w.dep) if w.dep in self.deps else UNLABELLED for w in s] for s in gold])
        tasks = (self.tagger(characters), tags), (arcs, heads), (self._labels(words, heads), deps)
        return torch.stack([nn.functional.cross_entropy(s.flatten(0, 1), t.flatten()) for s, t in tasks]).sum()

    @torch.inference_mode()
    def parse(self, sentences: Sequence[str]) -> list[list[ParsedWord]]:
        """The words of each sentence. None may be longer than `longest`."""
        self.eval()
        parsed: list[list[ParsedWord]] = [[] for _ in sentences]
        for batch in text_batches([sentence if sentence.strip() else "" for sentence in sentences]):
            texts = [sentences[index] for index in batch]
            characters = self._characters(texts)
            tags = self.tagger(characters).softmax(-1)
            spans = [_spans(text, row) for text, row in zip(texts, (tags[..., INSIDE] > 0.5).tolist(), strict=True)]
            words, arcs = self._arcs(characters, spans)
            heads = [best_tree(arcs[row, : len(s), : len(s)].numpy()) for row, s in enumerate(spans)]
            pos, deps = tags[..., 1:].argmax(-1).tolist(), self._labels(words, padded(heads)).argmax(-1).tolist()
            for row, index in enumerate(batch):
                parsed[index] = [
                    ParsedWord(
                        start, end, self.pos[pos[row][start]], head, "ROOT" if head == i else self.deps[deps[row][i]]
                    )
                    for i, ((start, end), head) in enumerate(zip(spans[row], heads[row], strict=True))
                ]
        return parsed

    def save(self, folder: Path) -> None:
        self.encoder.config.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        save_file({name: weight.clone() for name, weight in self.state_dict().items()}, folder / _WEIGHTS)
        srsly.write_json(folder / _SETTINGS, {"format": FORMAT, "pos": self.pos, "deps": self.deps})

    @classmethod
    def load(cls, folder: Path) -> "BertParser":
        if not (folder / _SETTINGS).is_file():
            raise ValueError(f"{folder} is not a parser that `spacy kanbun train-parser` wrote.")
        settings: Any = srsly.read_json(folder / _SETTINGS)
        if settings["format"] != FORMAT:
            raise ValueError(f"{folder} has format {settings['format']}, and this version reads {FORMAT}.")
        encoder = AutoModel.from_config(AutoConfig.from_pretrained(folder))
        parser = cls(encoder, AutoTokenizer.from_pretrained(folder), settings["pos"], settings["deps"])
        parser.load_state_dict(load_file(folder / _WEIGHTS))
        return parser


def _spans(text: str, inside: list[bool]) -> list[tuple[int, int]]:
    cuts = [at for at, c in enumerate(text) if not at or not inside[at] or c.isspace() or text[at - 1].isspace()]
    return [(start, end) for start, end in pairwise([*cuts, len(text)]) if not text[start].isspace()]
