"""The analyser's examples, from OpenCHJ, UD Japanese GSD and the project's own bunsetsu labels."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import conllu

from ...historical import unidic
from ...historical.rules import Rules
from ...historical.words import NO_ROLE, OBJECT, QUOTATION, SUBJECT, Bunsetsu
from .corpora import GSD_TRAIN, Corpora, Tagged

# What each letter of the project's labels says of a tag, as a pattern for "pos|conjugation|form".
_PATTERNS = {
    "N": "名詞-普通名詞", "M": "名詞-固有名詞", "Q": "名詞-数詞", "P": "代名詞", "V": "動詞", "A": "形容詞",
    "J": "形状詞", "D": "副詞", "R": "連体詞", "C": "接続詞", "I": "感動詞", "F": "接頭辞", "S": "接尾辞",
    "x": "助動詞", "k": "助詞-格助詞", "b": "助詞-係助詞", "f": "助詞-副助詞", "s": "助詞-接続助詞",
    "e": "助詞-終助詞", "j": "助詞-準体助詞", "_": "補助記号",
}  # fmt: skip
_CLASSICAL = r"[^|]*\|文語"
_BUNSETSU = re.compile(r"(.+)>(\d+)(\D?)")
_ROLES = {"nsubj": SUBJECT, "csubj": SUBJECT, "obj": OBJECT, "ccomp": QUOTATION}


class Label(NamedTuple):
    """A word as far as a corpus knows it.

    pattern (str): Matches the start of each "pos|conjugation|form" that it may have.
    """

    text: str
    pattern: str
    lexeme: str = ""
    reading: str = ""


class Example(NamedTuple):
    """A sentence. It has no bunsetsu if the corpus has no syntax."""

    words: list[Label]
    bunsetsu: list[Bunsetsu]

    @property
    def text(self) -> str:
        return "".join(word.text for word in self.words)

    def keeping(self, words: list[Label | None]) -> "Example":
        """With each word replaced or dropped. If that empties a bunsetsu, the syntax goes."""
        places = list(accumulate((word is not None for word in words), initial=0))
        bunsetsu = [unit._replace(start=places[unit.start], end=places[unit.end]) for unit in self.bunsetsu]
        return Example([word for word in words if word], bunsetsu if all(b.start < b.end for b in bunsetsu) else [])


def normalized(example: Example, rules: Rules) -> Example:
    """As the analyser would be given it."""
    result = rules.apply(example.text, classical=True)
    edges = [
        bisect_left(result.origins, at) for at in accumulate((len(word.text) for word in example.words), initial=0)
    ]
    texts = ["".join(result.text[start:end].split()) for start, end in pairwise(edges)]
    return example.keeping(
        [word._replace(text=text) if text else None for word, text in zip(example.words, texts, strict=True)]
    )


def from_openchj(sentence: Tagged) -> Example:
    pairs = zip(sentence.words, sentence.readings, strict=True)
    return Example([Label(word.text, "\\|".join(word.tag) + "$", word.lexeme, reading) for word, reading in pairs], [])


def from_gsd(corpora: Corpora) -> Iterator[Example]:
    for tokens in conllu.parse("\n".join(corpora.lines(GSD_TRAIN))):
        heads = [token["head"] - 1 for token in tokens]
        starts = [
            place
            for place, token in enumerate(tokens)
            if not place or not (0 <= heads[place] < place or _joins_next(tokens[place - 1], heads[place - 1] >= place))
        ]
        spans = list(pairwise([*starts, len(tokens)]))
        owners = [number for number, (start, end) in enumerate(spans) for _ in range(start, end)]
        bunsetsu = []
        for number, (start, end) in enumerate(spans):
            core = next((i for i in range(end - 1, start - 1, -1) if heads[i] >= end), None)
            head, role = (
                (number, NO_ROLE)
                if core is None
                else (owners[heads[core]], _ROLES.get(tokens[core]["deprel"], NO_ROLE))
            )
            bunsetsu.append(Bunsetsu(start, end, head, role))
        # Here the conjugation follows the part of speech after a hyphen.
        yield Example([Label(token["form"], token["xpos"].replace("-", "[-|]")) for token in tokens], bunsetsu)


def _joins_next(token: dict, points_right: bool) -> bool:
    return points_right and token["deprel"] in ("compound", "nummod", "punct")


def from_labels(corpora: Corpora, rules: Rules) -> Iterator[Example]:
    """A row is a sentence's id and its bunsetsu: each word's length and letter, then the head and the role."""
    for name, row in corpora.labels("trees"):
        if name not in corpora.sentences:
            continue
        _, text = corpora.sentences[name]
        words: list[Label] = []
        bunsetsu = []
        for unit, head, role in (_BUNSETSU.fullmatch(part).groups() for part in row.split()):  # type: ignore[union-attr]
            start = len(words)
            for length, letter in re.findall(r"(\d+)(\D)", unit):
                words.append(Label(text[: int(length)], _PATTERNS[letter]))
                text = text[int(length) :]
            bunsetsu.append(Bunsetsu(start, len(words), int(head), role))
        yield _refined(normalized(Example(words, bunsetsu), rules))


def _refined(example: Example) -> Example:
    """Narrow the coarse tags: inflected words are classical, and the dictionary may know the rest of a tag."""
    guesses = unidic.split(example.text)
    at = dict(zip(accumulate((len(word.text) for word in guesses), initial=0), guesses, strict=False))
    words = []
    for word, start in zip(
        example.words, accumulate((len(word.text) for word in example.words), initial=0), strict=False
    ):
        guess = at.get(start)
        agrees = guess is not None and guess.text == word.text and guess.tag.pos.startswith(word.pattern)
        pos = guess.tag.pos if guess and agrees else word.pattern
        words.append(word._replace(pattern=pos + _CLASSICAL * (word.pattern in ("動詞", "形容詞", "助動詞"))))
    return example._replace(words=words)
