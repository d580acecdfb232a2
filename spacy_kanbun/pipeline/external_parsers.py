"""`kanbun_esupar` and `kanbun_bert_parser`: parsers that find their own words, as spaCy components."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc
from spacy.util import minibatch

from ..extras import require_extra
from ..historical.cutting import short_sentences
from ..historical.parses import Parse, ParsedWord
from .restoration import SUB_TOKENS, in_place_of

_LONGEST_SENTENCE = 250


class ExternalParser:
    """Replaces a Doc's tokens with the words and trees that a function gives for its sentences."""

    def __init__(self, parse: Parse, longest: int = _LONGEST_SENTENCE) -> None:
        self.parse, self.longest = parse, longest

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            cut = [list(short_sentences(doc.text, self.longest)) for doc in batch]
            trees = iter(self.parse([sentence for own in cut for _, sentence in own]))
            for doc, own in zip(batch, cut, strict=True):
                doc.user_data.pop(SUB_TOKENS, None)
                yield in_place_of(
                    doc, _build(doc, zip([start for start, _ in own], islice(trees, len(own)), strict=True))
                )


def _build(doc: Doc, trees: Iterable[tuple[int, Sequence[ParsedWord]]]) -> Doc:
    text = doc.text
    words: list[ParsedWord] = []
    # Heads are given as character offsets until the gaps between words have become tokens too.
    for offset, tree in trees:
        words += [
            w._replace(start=offset + w.start, end=offset + w.end, head=offset + tree[w.head].start) for w in tree
        ]
    tokens: list[ParsedWord] = []
    spaces: list[bool] = []
    done = 0
    for word in [*words, ParsedWord(len(text), len(text), "", 0, "")]:
        if tokens and done < word.start and text[done] == " ":
            spaces[-1], done = True, done + 1
        if done < word.start:
            head = tokens[-1].start if tokens else word.start if words else done
            tokens.append(
                ParsedWord(done, word.start, "SPACE" if text[done : word.start].isspace() else "X", head, "dep")
            )
        if word.start < word.end:
            tokens.append(word)
        spaces += [False] * (len(tokens) - len(spaces))
        done = word.end
    index = {token.start: i for i, token in enumerate(tokens)}
    return Doc(
        doc.vocab,
        [text[token.start : token.end] for token in tokens],
        spaces,
        pos=[token.pos if token.pos in UNIVERSAL_TAGS else "X" for token in tokens],
        tags=[token.tag for token in tokens],
        lemmas=[token.lemma or text[token.start : token.end] for token in tokens],
        heads=[index[token.head] for token in tokens],
        deps=["ROOT" if token.head == token.start else token.dep for token in tokens],
    )


def _parse_with_esupar(esupar: Any, texts: Sequence[str]) -> list[list[ParsedWord]]:
    return [_esupar_words(esupar, text) if esupar.tokenizer.tokenize(text) else [] for text in texts]


def _esupar_words(esupar: Any, text: str) -> list[ParsedWord]:
    rows = [row for row in zip(*esupar(text).values, strict=True) if "-" not in str(row[0])]
    placed: dict[int, tuple[int, int]] = {}
    done = 0
    for index, row in enumerate(rows):
        # A part of a fused word has no form, and is left out.
        if row[1] and (start := text.find(row[1], done)) >= 0:
            placed[index] = start, (done := start + len(row[1]))
    numbers = {index: number for number, index in enumerate(placed)}
    words = []
    for index, (start, end) in placed.items():
        _, _, lemma, pos, tag, _, head, dep, *_ = ("" if value == "_" else value for value in rows[index])
        words.append(ParsedWord(start, end, pos, numbers.get(int(head) - 1, numbers[index]), dep, lemma, tag))
    return words


def load_esupar(model: str) -> ExternalParser:
    require_extra("esupar")
    import esupar

    return ExternalParser(partial(_parse_with_esupar, esupar.load(model)))


def load_bert_parser(folder: str) -> ExternalParser:
    require_extra("transformers")
    from ..ml.torch_backend.bert_parser import BertParser

    parser = BertParser.load(Path(folder))
    return ExternalParser(parser.parse, min(parser.longest, _LONGEST_SENTENCE))
