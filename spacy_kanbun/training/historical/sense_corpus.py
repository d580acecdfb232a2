"""Sentences with sense labels, and the same on the analyser's words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from spacy.language import Language

from ...historical.senses import has_sense
from ...historical.words import Word
from ...pipeline.japanese_words import sentence_words
from .corpora import OPENCHJ, SENSE_TEST_SET, Corpora, Split, split_of, text_id

# Follows a code that was given to the word and not to this use of it. Such labels are never scored.
SETTLED = "*"
# One labelled sentence in this many is dev data.
_DEV_EVERY = 12
_LABEL = re.compile(r"(\d+)\+(\d+)=(\S+)")


class Labelled(NamedTuple):
    """senses (dict[tuple[int, int], str]): The code of the word that starts and ends at these offsets."""

    work: str
    text: str
    senses: dict[tuple[int, int], str]
    split: Split = "train"


class Analysed(NamedTuple):
    """senses (dict[int, str]): The codes of some of the words."""

    work: str
    words: list[Word]
    senses: dict[int, str]


def train_or_dev(sentence_id: str) -> Split:
    return "train" if int(sentence_id, 16) % _DEV_EVERY else "dev"


def word_codes(corpora: Corpora) -> dict[tuple[str, str], str]:
    """The project's one code for each common word that has only one, by its lexeme and reading."""
    return {(lexeme, reading): code for lexeme, reading, code in corpora.labels("words")}


def own_labels(corpora: Corpora) -> Iterator[Labelled]:
    """A row is a sentence's id and `start+length=code` for some of its words."""
    tagged = {text_id(sentence.text): sentence for sentence in corpora.tagged}
    reserved = {text_id(sentence.text) for sentence in corpora.tagged if sentence.split == "test"}
    settled = word_codes(corpora)
    for name, row in corpora.labels("senses"):
        senses = {(int(start), int(start) + int(size)): code for start, size, code in _LABEL.findall(row)}
        if sentence := tagged.get(name):
            work, text = OPENCHJ[sentence.corpus], sentence.text
            # OpenCHJ's readings tell homographs apart, which the tagger has to learn to do from context.
            ends = accumulate(len(word.text) for word in sentence.words)
            for word, reading, end in zip(sentence.words, sentence.readings, ends, strict=True):
                if has_sense(word) and (code := settled.get((word.lexeme, reading))):
                    senses.setdefault((end - len(word.text), end), code + SETTLED)
        elif name in corpora.sentences:
            work, text = corpora.sentences[name]
        else:
            continue
        if name not in reserved and split_of(work) != "test":
            yield Labelled(work, text, senses, train_or_dev(name))


def test_labels(corpora: Corpora) -> Iterator[Labelled]:
    sentences = {(sentence.corpus, sentence.row): sentence for sentence in corpora.tagged}
    for row in corpora.rows(SENSE_TEST_SET):
        sentence = sentences[row["corpus"], row["first_row"]]
        starts = accumulate((len(word.text) for word in sentence.words), initial=0)
        ends = {start: start + len(word.text) for start, word in zip(starts, sentence.words, strict=False)}
        senses = {(start, ends[start]): code for start, code in row["senses"]}
        yield Labelled(OPENCHJ[row["corpus"]], sentence.text, senses, "test")


def analysed(sentences: Sequence[Labelled], analyser: Language) -> Iterable[Analysed]:
    """A label is kept where the analyser finds the same word."""
    for sentence, doc in zip(sentences, analyser.pipe(sentence.text for sentence in sentences), strict=True):
        for _, tokens, words in sentence_words(doc):
            codes = (sentence.senses.get((token.idx, token.idx + len(token))) for token in tokens)
            if senses := {place: code for place, code in enumerate(codes) if code and has_sense(words[place])}:
                yield Analysed(sentence.work, words, senses)
