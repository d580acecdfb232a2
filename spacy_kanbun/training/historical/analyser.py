"""Training the Japanese analyser."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ...historical import unidic
from ...historical.rules import Rules
from ...historical.words import ROLES, Tag
from ...ml.alphabet import FIRST_CHARACTER_ROW, UNKNOWN_ROW, Alphabet
from ...ml.inventory import FORBIDDEN
from ...ml.japanese.analyser import HINT_FIELDS, INSIDE, SENTENCE_START, WORD_START, Analyser, hint_names, lexeme_key
from ...ml.runtime import Graphs
from ...ml.samples import UNLABELLED
from ...ml.torch_backend.analyser import MEANING_WIDTH, CharacterNetwork, WordNetwork
from ...ml.torch_backend.batches import padded
from ...ml.torch_backend.export import to_onnx
from ...ml.torch_backend.layers import cross_entropy, is_real
from ...ml.torch_backend.vectors import initialize_vectors
from .corpora import OPENCHJ, Corpora
from .loop import Student
from .respelling import joined, respelled, without_punctuation
from .treebanks import Example, Label, from_gsd, from_labels, from_openchj, normalized

LONGEST = 220
UNPUNCTUATED_SHARE, JOINED_SHARE, UNKNOWN_KANJI_SHARE = 0.45, 0.35, 0.02
_RAREST_TAG = 3
_MOST_HOMONYMS = 6

# An example, and the words at which its sentences start.
Item = tuple[Example, list[int]]


def read_sources(corpora: Corpora, rules: Rules) -> dict[str, list[Example]]:
    sources: dict[str, list[Example]] = {corpus: [] for corpus in OPENCHJ}
    for sentence in corpora.tagged:
        if sentence.split == "train":
            sources[sentence.corpus].append(normalized(from_openchj(sentence), rules))
    sources["gsd"] = [normalized(example, rules) for example in from_gsd(corpora)]
    sources["trees"] = list(from_labels(corpora, rules))
    return {name: [e for e in examples if 0 < len(e.text) <= LONGEST] for name, examples in sources.items()}


def _full_tag(word: Label) -> Tag | None:
    return Tag(*word.pattern[:-1].split("\\|")) if word.pattern.endswith("$") else None


def _tables(examples: Sequence[Example], texts: Sequence[str]) -> dict[str, Any]:
    words = Counter(word for example in examples for word in example.words)
    tags: Counter[Tag] = Counter()
    lexemes: dict[str, Counter[str]] = defaultdict(Counter)
    for word, count in words.items():
        if tag := _full_tag(word):
            tags[tag] += count
            if word.lexeme and "固有名詞" not in tag.pos:
                lexemes[lexeme_key(word.text, tag)][word.lexeme] += count
    listed = {key: [lexeme for lexeme, _ in counts.most_common(_MOST_HOMONYMS)] for key, counts in lexemes.items()}
    guesses = {word for example in examples for word in unidic.split(example.text)}
    return Alphabet(*Alphabet.count(texts)).to_dict() | {
        "hints": sorted({name for word in guesses for names in hint_names(word) for name in names}),
        "tags": sorted(tag for tag, count in tags.items() if count >= _RAREST_TAG),
        "lexemes": listed,
        "homonyms": sorted({lexeme for names in listed.values() if len(names) > 1 for lexeme in names}),
    }


class AnalyserStudent(Student[Item, Analyser]):
    """
    passes (Mapping[str, float]): How many times an epoch goes through each source.
    width (int), depth (int): Of the network over characters.
    word_width (int), parser_depth (int): Of the network over words.
    """

    def __init__(
        self,
        corpora: Corpora,
        *,
        passes: Mapping[str, float],
        width: int,
        depth: int,
        word_width: int,
        parser_depth: int,
    ) -> None:
        super().__init__()
        rules = Rules.load()
        self.sources, self.passes = read_sources(corpora, rules), passes
        examples = [example for source in self.sources.values() for example in source]
        texts = [example.text for example in examples]
        texts += [rules.apply(text, classical=True).text for _, text in corpora.raw_works]
        self.analyser = analyser = Analyser(_tables(examples, texts), Graphs({}))
        self.characters = CharacterNetwork(analyser.alphabet, len(analyser.tables["hints"]), width, depth)
        self.words = WordNetwork(width, len(analyser.tags), word_width, parser_depth)
        self.homonyms = nn.Embedding(len(analyser.homonym_rows) + 1, MEANING_WIDTH)
        nn.init.normal_(self.homonyms.weight, std=0.05)
        initialize_vectors(self.characters.encoder, analyser.alphabet, texts)
        self._allowed = cache(self._allowed_tags)
        self._rivals = cache(self._homonym_rows)

    def _allowed_tags(self, pattern: str) -> np.ndarray:
        allowed = np.array([bool(re.match(pattern, "|".join(tag))) for tag in self.analyser.tags])
        return allowed if allowed.any() else ~allowed

    def _homonym_rows(self, word: Label) -> list[int]:
        """The right lexeme and then its rivals, or nothing if it has none."""
        tag = _full_tag(word)
        listed = self.analyser.tables["lexemes"].get(lexeme_key(word.text, tag), ()) if tag else ()
        if len(listed) < 2 or word.lexeme not in listed:
            return []
        return [self.analyser.homonym_rows[name] for name in sorted(listed, key=word.lexeme.__ne__)]

    def epoch(self) -> list[Item]:
        items = []
        for name, examples in self.sources.items():
            for _ in range(round(self.passes.get(name, 1) * len(examples))):
                first = random.randrange(len(examples))
                is_bare = random.random() < UNPUNCTUATED_SHARE
                run = examples[
                    first : first + (random.randint(2, 3) if is_bare and random.random() < JOINED_SHARE else 1)
                ]
                run = [respelled(example) for example in run]
                if is_bare:
                    run = [bare for bare in map(without_punctuation, run) if bare.words]
                if run and (item := joined(run)) and self.size(item) <= LONGEST:
                    items.append(item)
        return items

    def size(self, item: Item) -> int:
        return sum(len(word.text) for word in item[0].words)

    def losses(self, batch: Sequence[Item]) -> dict[str, Tensor]:
        examples = [example for example, _ in batch]
        texts = [example.text for example in examples]
        rows, *others = self.analyser.inputs(texts, list(map(unidic.split, texts)))
        is_kanji = rows >= max(FIRST_CHARACTER_ROW, self.analyser.alphabet.character_rows("一")[0])
        rows = np.where(is_kanji & (np.random.random(rows.shape) < UNKNOWN_KANJI_SHARE), UNKNOWN_ROW, rows)
        states, boundaries = self.characters(*map(torch.from_numpy, (rows, *others)))
        edges = [list(accumulate((len(word.text) for word in example.words), initial=0)) for example in examples]
        lengths = torch.tensor([len(example.words) for example in examples])
        firsts, lasts = padded((at[:-1] for at in edges), 0), padded(([end - 1 for end in at[1:]] for at in edges), 0)
        words, tags = self.words.scores(states, firsts, lasts, lengths)
        is_word = is_real(words, lengths)
        labels = [word for example in examples for word in example.words]
        allowed = torch.from_numpy(np.stack([self._allowed(word.pattern) for word in labels]))
        losses = {
            "boundaries": 2 * cross_entropy(boundaries, padded(map(_boundaries, edges, [at for _, at in batch]))),
            "tags": -tags[is_word].log_softmax(-1).masked_fill(~allowed, FORBIDDEN).logsumexp(-1).sum(),
        }
        rivals = [self._rivals(word) for word in labels]
        if any(rivals):
            candidates = padded(filter(None, rivals))
            meanings = self.words.meaning(words[is_word][torch.tensor(list(map(bool, rivals)))])
            scores = (self.homonyms(candidates.clamp(min=0)) * meanings[:, None]).sum(-1).float()
            losses["lexemes"] = -scores.masked_fill(candidates < 0, FORBIDDEN).log_softmax(-1)[:, 0].sum()
        if parsed := [row for row, example in enumerate(examples) if example.bunsetsu]:
            longest = int(lengths[parsed].max())
            losses |= self._link_losses(words[parsed, :longest], lengths[parsed], [examples[row] for row in parsed])
        return losses

    def _link_losses(self, words: Tensor, lengths: Tensor, examples: Sequence[Example]) -> dict[str, Tensor]:
        opens, arcs, roles = self.words.links(words, lengths)
        is_start, (heads, role_rows) = np.zeros(opens.shape, np.float32), np.full((2, *opens.shape), UNLABELLED)
        for row, example in enumerate(examples):
            for number, (start, end, head, role) in enumerate(example.bunsetsu):
                is_start[row, start] = 1
                if head > number:
                    heads[row, end - 1], role_rows[row, end - 1] = example.bunsetsu[head].end - 1, ROLES.index(role)
        is_word = is_real(words, lengths).float()
        opening = nn.functional.binary_cross_entropy_with_logits(
            opens, torch.from_numpy(is_start), is_word, reduction="sum"
        )
        return {
            "bunsetsu": opening,
            "arcs": 2 * cross_entropy(arcs, torch.from_numpy(heads)),
            "roles": cross_entropy(roles, torch.from_numpy(role_rows)),
        }

    def export(self) -> Analyser:
        rows, lengths = torch.zeros(2, 3, dtype=torch.long), torch.tensor([3, 2])
        pairs, hints = torch.zeros(2, 4, dtype=torch.long), torch.zeros(2, 3, HINT_FIELDS, dtype=torch.long)
        states = torch.zeros(2, 3, self.characters.encoder.width)
        graphs = {
            "characters": to_onnx(self.characters, [rows, pairs, lengths, hints], [2, 2, 1, 2]),
            "words": to_onnx(self.words, [states, rows, rows.clone(), lengths], [2, 2, 2, 1]),
        }
        return Analyser(
            self.analyser.tables | {"homonym_vectors": self.homonyms.weight.detach().numpy().copy()}, Graphs(graphs)
        )


def _boundaries(edges: list[int], sentence_starts: list[int]) -> list[int]:
    classes = [INSIDE] * edges[-1]
    for place, start in enumerate(edges[:-1]):
        classes[start] = SENTENCE_START if place in sentence_starts else WORD_START
    return [UNLABELLED, *classes[1:]]
