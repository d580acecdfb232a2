"""Turning translations into what the translator should write for each classical word."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy.language import Language

from ...historical import unidic
from ...historical.inflection import stem_and_ending
from ...historical.rewording import copies
from ...historical.rules import Rules
from ...historical.senses import has_sense
from ...historical.words import Word
from ...kundoku.forms import is_kanji
from ...ml.japanese.translator import COPY, MOST_PIECES_A_WORD, NOTHING
from ...pipeline.japanese_words import sentence_words
from .parallel import Pair
from .word_alignment import align

LONGEST = 110
# Of the pairs whose words align worst, which are mostly free or misplaced translations.
DROPPED_SHARE = 0.04
# Translations that are also given as their own source, so that today's Japanese is left as it is.
UNCHANGED_SHARE = 0.04
_DEPENDENT = ("接尾辞", "動詞-非自立可能", "形容詞-非自立可能", "形状詞-助動詞語幹")
_OLD_SPELLING = "古事記"


class Step(NamedTuple):
    """action (int): Which copy of the word this text is, or `NOTHING` for a piece that is spelled out."""

    text: str
    action: int = NOTHING


class Script(NamedTuple):
    """A sentence, and the steps for each of its words."""

    work: str
    words: list[Word]
    steps: list[list[Step]]


def scripts_of(pairs: Sequence[Pair], analyser: Language) -> list[Script]:
    rules = Rules()
    chosen = [
        pair._replace(modern=rules.apply(pair.modern).text) if pair.work == _OLD_SPELLING else pair for pair in pairs
    ]
    short = [pair for pair in chosen if len(pair.modern) < 50]
    chosen += [Pair("", p.modern, p.modern, p.split) for p in random.sample(short, int(UNCHANGED_SHARE * len(short)))]
    docs = analyser.pipe(pair.classical for pair in chosen)
    sources = [[word for _, _, words in sentence_words(doc) for word in words] for doc in docs]
    targets = [unidic.split("".join(pair.modern.split())) for pair in chosen]
    usable = [
        (pair.work, source, target)
        for pair, source, target in zip(chosen, sources, targets, strict=True)
        if 0 < len(source) <= LONGEST and 0.6 * len(source) - 2 < len(target) < 2.2 * len(source) + 4
    ]
    alignments = align([source for _, source, _ in usable], [target for _, _, target in usable])
    worst = sorted(alignment.fit for alignment in alignments)[int(DROPPED_SHARE * len(alignments))]
    scripts = (
        Script(work, source, [list(_steps(*part)) or [Step("")] for part in _shares(source, target, links)])
        for (work, source, target), (links, fit) in zip(usable, alignments, strict=True)
        if fit >= worst
    )
    return [script for script in scripts if max(map(len, script.steps)) <= 1.5 * MOST_PIECES_A_WORD]


def _shares(source: Sequence[Word], target: Sequence[Word], links: list[int]) -> Iterator[tuple[Word, list[Word]]]:
    """Each classical word with its share of the translation.

    Added words could go with either neighbour, and the network learns faster if they always go the same way:
    particles with the word before, and お or ご with the word after.
    """
    shares: list[list[Word]] = [[] for _ in source]
    for word, link, following in zip(target, links, [*links[1:], links[-1]], strict=True):
        is_added_prefix = word.tag.pos == "接頭辞" and source[link].tag.pos != "接頭辞" and word.lexeme == "御"
        shares[following if is_added_prefix else link].append(word)
    for place, (word, share) in enumerate(zip(source, shares, strict=True)):
        texts = [part.text for part in share]
        if word.tag.word_class == "補助記号" and word.text in texts:
            early, late = texts.index(word.text), texts.index(word.text) + 1
        elif has_sense(word) and not word.tag.pos.startswith(_DEPENDENT):
            early, late = next((i for i, part in enumerate(share) if has_sense(part)), len(share)), len(share)
        else:
            continue
        if place + 1 < len(source):
            shares[place + 1][:0], share[late:] = share[late:], []
        if place:
            shares[place - 1] += share[:early]
            del share[:early]
    return zip(source, shares, strict=True)


def _steps(source: Word, share: Sequence[Word]) -> Iterator[Step]:
    """The longest copy that starts at one of the words, and the rest as stems, endings and words."""
    pieces = [piece for word in share for piece in _pieces(word)]
    options = sorted(enumerate(copies(source), COPY), key=lambda option: -len(option[1]))
    for place in range(len(pieces)):
        rest = "".join(pieces[place:])
        for action, copy in options:
            is_whole = any("".join(pieces[place:end]) == copy for end in range(place + 1, len(pieces) + 1))
            if copy and rest.startswith(copy) and (is_whole or any(map(is_kanji, copy)) and source.tag.conjugation):
                yield from map(Step, pieces[:place])
                yield Step(copy, action)
                yield from map(Step, _after(pieces[place:], len(copy)))
                return
    yield from map(Step, pieces)


def _pieces(word: Word) -> list[str]:
    stem = stem_and_ending(word.text, word.tag)[0] if word.tag.word_class in ("動詞", "形容詞") else ""
    return [stem, word.text[len(stem) :]] if any(map(is_kanji, stem)) and stem != word.text else [word.text]


def _after(pieces: Sequence[str], skipped: int) -> Iterator[str]:
    for piece in pieces:
        if skipped < len(piece):
            yield piece[max(skipped, 0) :]
        skipped -= len(piece)
