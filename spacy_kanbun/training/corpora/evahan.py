"""EvaHan 2022's file format, `word/tag` separated by spaces, and its baseline."""

from collections.abc import Collection, Iterable, Iterator
from itertools import accumulate
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ...kundoku.decoding import lines_of
from ...kundoku.kunten import unmarked
from ...kundoku.segments import PUNCTUATION_KEYS, segments
from ...ml.samples import Sample
from ...ml.tagging import word_tags
from ...pipeline.words import PUNCTUATION_TAG, SPANS_KEY

Words = list[tuple[str, str]]
TAGS = frozenset("a c d f j m n nr ns p q r s t u v w y".split())


def parse_line(line: str) -> Words:
    return [(word, tag) if word else (tag, "") for word, _, tag in (item.rpartition("/") for item in line.split())]


def read_words(path: Path) -> list[Words]:
    return [words for words in map(parse_line, lines_of(path)) if words]


def format_words(doc: Doc) -> str:
    """A Doc's words as one line of the format."""
    return " ".join(f"{word.text}/{word.label_}" for word in doc.spans[SPANS_KEY])


def words_doc(nlp: Language, words: Words) -> Doc:
    doc = nlp.make_doc("".join(word for word, _ in words))
    ends = accumulate(len(word) for word, _ in words)
    spans = (
        doc.char_span(end - len(word), end, tag, alignment_mode="expand")
        for (word, tag), end in zip(words, ends, strict=True)
    )
    doc.spans[SPANS_KEY] = [span for span in spans if span]
    return doc


def word_samples(lines: Iterable[Words]) -> Iterator[Sample]:
    """Sentences with one of the few stray tags are left out."""
    for words in lines:
        tags = [tag for word, pos in words for tag in word_tags(len(unmarked(word)), pos)]
        for keys, indices in segments(unmarked("".join(word for word, _ in words))):
            found = [
                f"S-{PUNCTUATION_TAG}" if key in PUNCTUATION_KEYS else tags[i]
                for key, i in zip(keys, indices, strict=True)
            ]
            if all(tag[2:] in TAGS for tag in found):
                yield {"text": keys, "words": found}


def maximum_match(text: str, vocabulary: Collection[str], longest: int) -> list[str]:
    """The shared task's baseline: from the left, always the longest known word."""
    words = []
    start = 0
    while start < len(text):
        words.append(
            next(
                (text[start : start + n] for n in range(longest, 1, -1) if text[start : start + n] in vocabulary),
                text[start],
            )
        )
        start += len(words[-1])
    return words
