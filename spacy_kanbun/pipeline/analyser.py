"""`kanbun_analyser`: words, lemmas, tags and dependencies for classical and Meiji Japanese."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc, Span

from ..historical.dependencies import CONVENTIONS, Arc, ConventionsName, word_arcs
from ..historical.inflection import dictionary_form
from ..historical.offsets import Normalized
from ..historical.rules import Rules
from ..historical.sentences import read_runs, word_length
from ..historical.unidic import require_unidic
from ..historical.words import SPACE, Sentence, Tag, Word
from ..kundoku.forms import is_kanji
from ..ml.japanese.analyser import Analyser, Passage
from .base import map_flat
from .japanese_words import READ_AS, features
from .storage import set_records
from .trained import TrainedPipe

BUNSETSU = "bunsetsu"
_COLUMNS = ["POS", "HEAD", "DEP", "TAG", "MORPH", "LEMMA", "NORM"]


class Analysis(NamedTuple):
    """origins (list[int]): For each character of the sentences' words, its offset in the Doc's text."""

    sentences: list[Sentence]
    origins: list[int]


class _Token(NamedTuple):
    """head (int): The `start` of a token, or of a word that was merged into one."""

    start: int
    word: Word
    arc: Arc
    head: int


class JapaneseAnalyser(TrainedPipe[Analyser, Analysis]):
    """Gives back a new Doc with the same text, whose tokens are UniDic's short units."""

    kind, shipped_folder = Analyser, "analyser"

    def __init__(self, nlp: Language, name: str, weights: str | None, conventions: ConventionsName) -> None:
        super().__init__(nlp, name, weights)
        self.conventions = CONVENTIONS[conventions]
        self._shipped_rules = Rules()

    @property
    def rules(self) -> Rules:
        """Those of the pipeline's normaliser, with the user's own."""
        found = (getattr(component, "rules", None) for _, component in self.nlp.pipeline if component is not self)
        return next((rules for rules in found if isinstance(rules, Rules)), self._shipped_rules)

    def predict(self, docs: Sequence[Doc]) -> list[Analysis]:
        rules = self.rules
        cut = [_passages(rules.apply(doc.text, classical=True)) for doc in docs]
        results = map_flat(self.trained, [passages for passages, _ in cut])
        return [Analysis(list(chain(*found)), origins) for found, (_, origins) in zip(results, cut, strict=True)]

    def set_annotation(self, doc: Doc, annotation: Analysis) -> Doc:
        text = doc.text
        tokens = list(self._tokens(text, annotation))
        ends = [token.start for token in tokens[1:]] + [len(text)] * bool(tokens)
        written = [text[token.start : end] for token, end in zip(tokens, ends, strict=True)]
        # One ordinary space after a word is not a token in spaCy.
        spaces = [
            piece[-1] == " " and token.word.tag is not SPACE for token, piece in zip(tokens, written, strict=True)
        ]
        texts = [piece[: len(piece) - space] for piece, space in zip(written, spaces, strict=True)]
        result = Doc(doc.vocab, words=texts, spaces=spaces, user_data=doc.user_data)
        result._context, result.cats = doc._context, doc.cats
        places = {token.start: place for place, token in enumerate(tokens)}
        add, rows = doc.vocab.strings.add, []
        morphs = {tag: doc.vocab.morphology.add(features(tag)) for tag in {token.word.tag for token in tokens}}
        for place, ((_, word, arc, head), piece) in enumerate(zip(tokens, texts, strict=True)):
            lemma = _lemma(piece, word.text, word.tag)
            distance = (places[head] - place) % 2**64
            rows.append(
                (
                    IDS[arc.upos],
                    distance,
                    add(arc.relation),
                    add(word.tag.pos),
                    morphs[word.tag],
                    add(lemma),
                    add(word.lexeme or piece),
                )
            )
        if rows:
            result.from_array(_COLUMNS, np.array(rows, np.uint64))  # type: ignore[arg-type]
        set_records(
            result,
            READ_AS,
            ((t.start, t.word.text) for t, piece in zip(tokens, texts, strict=True) if t.word.text != piece),
        )
        result.spans[BUNSETSU] = list(_bunsetsu(result, annotation, places))
        return result

    def _tokens(self, text: str, analysis: Analysis) -> Iterator[_Token]:
        """The words at their places in the text, and the whitespace between them."""
        placed = list(self._placed_words(analysis))
        first = placed[0].start if placed else len(text)
        if first:
            yield _Token(0, Word("", SPACE, ""), Arc("SPACE", 0, "dep" if placed else "ROOT"), first if placed else 0)
        for token, end in zip(placed, [*(token.start for token in placed[1:]), len(text)], strict=False):
            yield token
            after = token.start + word_length(text[token.start : end])
            after += text[after : min(after + 1, end)] == " "
            if after < end:
                yield _Token(after, Word("", SPACE, ""), Arc("SPACE", 0, "dep"), token.start)

    def _placed_words(self, analysis: Analysis) -> Iterator[_Token]:
        at, last = 0, -1
        for sentence in analysis.sentences:
            starts = []
            for word in sentence.words:
                starts.append(analysis.origins[at])
                at += len(word.text)
            arcs = word_arcs(sentence, self.conventions)
            for place in _highest_of_each_start(starts, arcs):
                if starts[place] > last:
                    head = starts[arcs[place].head]
                    yield _Token(starts[place], sentence.words[place], arcs[place], head)
            last = starts[-1]


def _highest_of_each_start(starts: list[int], arcs: list[Arc]) -> Sequence[int]:
    """Where a rule made several words of one character (𬼂 → な, り), the one nearest the root stands for them."""
    if len(set(starts)) == len(starts):
        return range(len(starts))

    def depth(place: int) -> int:
        steps = 0
        while arcs[place].head != place:
            place, steps = arcs[place].head, steps + 1
        return steps

    return sorted({starts[place]: place for place in sorted(range(len(starts)), key=depth, reverse=True)}.values())


def _passages(normalized: Normalized) -> tuple[list[Passage], list[int]]:
    passages: list[Passage] = []
    origins: list[int] = []
    for runs in read_runs(normalized.text):
        text, gaps = "", []
        for start, end, follows_gap in runs:
            gaps += [len(text)] if text and follows_gap else []
            text += normalized.text[start:end]
            origins += normalized.origins[start:end]
        if text:
            passages.append(Passage(text, gaps))
    return passages, origins


@lru_cache(maxsize=100_000)
def _lemma(written: str, read: str, tag: Tag) -> str:
    """The dictionary form, with the kanji that the text has."""
    if not tag.conjugation:
        return read if "《" in written[1:] else written
    base = dictionary_form(read, tag)
    kept = zip(base, read, written, strict=False)
    start = "".join(old if new == same and is_kanji(new) and is_kanji(old) else new for new, same, old in kept)
    return start + base[len(start) :]


def _bunsetsu(doc: Doc, analysis: Analysis, places: dict[int, int]) -> Iterator[Span]:
    at = 0
    for sentence in analysis.sentences:
        for start, end, _, _ in sentence.bunsetsu:
            words = sentence.words[start:end]
            first = analysis.origins[at]
            at += sum(len(word.text) for word in words)
            yield Span(doc, places[first], places[analysis.origins[at - len(words[-1].text)]] + 1)


@Language.factory(
    "kanbun_analyser",
    assigns=[
        "token.lemma",
        "token.norm",
        "token.tag",
        "token.pos",
        "token.morph",
        "token.head",
        "token.dep",
        "doc.spans",
    ],
    retokenizes=True,
    default_config={"weights": None, "conventions": "meiji"},
)
def make_analyser(nlp: Language, name: str, weights: str | None, conventions: ConventionsName) -> JapaneseAnalyser:
    require_unidic()
    return JapaneseAnalyser(nlp, name, weights, conventions)
