"""`kanbun_analyser`: words, lemmas, tags and dependencies for classical and Meiji Japanese."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import filter_spans

from ..historical.dependencies import CONVENTIONS, Arc, ConventionsName, word_arcs
from ..historical.inflection import dictionary_form
from ..historical.offsets import Normalized
from ..historical.rules import Rules
from ..historical.sentences import bare_word, read_runs, with_japanese_marks, word_length
from ..historical.words import SPACE, Sentence, Tag, Word
from ..kundoku.forms import is_kanji
from ..ml.japanese.analyser import Analyser, Passage
from .base import map_flat
from .handover import joins
from .japanese_words import READ_AS, features, text_of
from .noun_chunks import noun_chunks
from .restoration import in_place_of
from .storage import set_records
from .trained import TrainedPipe

BUNSETSU = "bunsetsu"
_COLUMNS = ["POS", "HEAD", "DEP", "TAG", "MORPH", "LEMMA", "NORM"]
_NO_WORD = Word("", SPACE, "")


class Analysis(NamedTuple):
    """origins (list[int]): For each character of the sentences' words, its offset in the Doc's text."""

    text: str
    sentences: list[Sentence]
    origins: list[int]


class _Token(NamedTuple):
    """
    last (int): The offset of the last character that was read.
    head (int): The `start` of a token, or of a word that was merged into one.
    """

    start: int
    last: int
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
        nlp.vocab.get_noun_chunks = noun_chunks  # type: ignore[assignment]

    @property
    def rules(self) -> Rules:
        """Those of the pipeline's normaliser, with the user's own."""
        found = (getattr(component, "rules", None) for _, component in self.nlp.pipeline if component is not self)
        return next((rules for rules in found if isinstance(rules, Rules)), self._shipped_rules)

    def predict(self, docs: Sequence[Doc]) -> list[Analysis]:
        rules = self.rules
        texts = list(map(text_of, docs))
        cut = [
            _passages(rules.apply(text, classical=True), joins(doc, text))
            for doc, text in zip(docs, texts, strict=True)
        ]
        results = map_flat(self.trained, [passages for passages, _ in cut])
        return [
            Analysis(text, list(chain(*found)), origins)
            for text, found, (_, origins) in zip(texts, results, cut, strict=True)
        ]

    def set_annotation(self, doc: Doc, annotation: Analysis) -> Doc:
        text = annotation.text
        tokens = list(self._tokens(annotation))
        ends = [token.start for token in tokens[1:]] + [len(text)] * bool(tokens)
        written = [text[token.start : end] for token, end in zip(tokens, ends, strict=True)]
        # One ordinary space after a word is not a token in spaCy.
        spaces = [
            piece[-1] == " " and token.word.tag is not SPACE for token, piece in zip(tokens, written, strict=True)
        ]
        texts = [piece[: len(piece) - space] for piece, space in zip(written, spaces, strict=True)]
        result = in_place_of(doc, Doc(doc.vocab, words=texts, spaces=spaces))
        places = {token.start: place for place, token in enumerate(tokens)}
        add = doc.vocab.strings.add
        words = [(token.word, piece) for token, piece in zip(tokens, texts, strict=True)]
        of_word = {
            (word, piece): (
                add(word.tag.pos),
                doc.vocab.morphology.add(features(word)),
                add(_lemma(piece, word.text, word.tag)),
                add(word.lexeme or piece),
            )
            for word, piece in set(words)
        }
        relations = {relation: add(relation) for relation in {token.arc.relation for token in tokens}}
        values = np.array(list(of_word.values()), np.uint64)
        rows = {word: row for row, word in enumerate(of_word)}
        columns = (
            np.array([IDS[token.arc.upos] for token in tokens], np.uint64),
            np.array([places[token.head] - place for place, token in enumerate(tokens)], np.int64).view(np.uint64),
            np.array([relations[token.arc.relation] for token in tokens], np.uint64),
        )
        if tokens:
            result.from_array(_COLUMNS, np.column_stack([*columns, values[[rows[word] for word in words]]]))  # type: ignore[arg-type]
        read_as = zip(tokens, texts, strict=True)
        set_records(result, READ_AS, ((t.start, (piece, t.word.text)) for t, piece in read_as if t.word.text != piece))
        _carry_spans(doc, result, list(places))
        result.spans[BUNSETSU] = list(_bunsetsu(result, annotation, places))
        return result

    def _tokens(self, analysis: Analysis) -> Iterator[_Token]:
        """The words at their places in the text, and the whitespace between them."""
        text, placed = analysis.text, list(self._placed_words(analysis))
        first = placed[0].start if placed else len(text)
        if first:
            yield _Token(0, 0, _NO_WORD, Arc("SPACE", 0, "dep" if placed else "ROOT"), first if placed else 0)
        for token, end in zip(placed, [*(token.start for token in placed[1:]), len(text)], strict=False):
            yield token
            if end - token.last > 1:
                after = token.last + word_length(text[token.last : end])
                after += text[after : min(after + 1, end)] == " "
                if after < end:
                    yield _Token(after, after, _NO_WORD, Arc("SPACE", 0, "dep"), token.start)

    def _placed_words(self, analysis: Analysis) -> Iterator[_Token]:
        at, last = 0, -1
        for sentence in analysis.sentences:
            *edges, at = accumulate([len(word.text) for word in sentence.words], initial=at)
            starts = [analysis.origins[edge] for edge in edges]
            lasts = [analysis.origins[edge - 1] for edge in (*edges[1:], at)]
            arcs = word_arcs(sentence, self.conventions)
            for place in _highest_of_each_start(starts, arcs):
                if starts[place] > last:
                    head = starts[arcs[place].head]
                    yield _Token(starts[place], lasts[place], sentence.words[place], arcs[place], head)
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


def _passages(normalized: Normalized, word_starts: set[int]) -> tuple[list[Passage], list[int]]:
    passages: list[Passage] = []
    origins: list[int] = []
    whole = with_japanese_marks(normalized.text)
    for runs in read_runs(whole):
        text, gaps = "", []
        for start, end, follows_gap in runs:
            gaps += [len(text)] if text and follows_gap else []
            text += whole[start:end]
            origins += normalized.origins[start:end]
        if word_starts and text:
            gaps += [at for at, origin in enumerate(origins[-len(text) :]) if origin in word_starts]
            gaps.sort()
        if text:
            passages.append(Passage(text, gaps))
    return passages, origins


@lru_cache(maxsize=100_000)
def _lemma(written: str, read: str, tag: Tag) -> str:
    """The dictionary form, with the kanji that the text has."""
    written = bare_word(written) if read else written
    if not tag.conjugation:
        return written
    base = dictionary_form(read, tag)
    kept = zip(base, read, written, strict=False)
    start = "".join(old if new == same and is_kanji(new) and is_kanji(old) else new for new, same, old in kept)
    return start + base[len(start) :]


def _carry_spans(doc: Doc, result: Doc, starts: list[int]) -> None:
    """Give the new Doc the entities and spans of the old, widened to whole words."""

    def moved(span: Span) -> Span:
        start, end = bisect_right(starts, span.start_char) - 1, bisect_left(starts, span.end_char)
        return Span(result, start, max(start, end), span.label, kb_id=span.kb_id, span_id=span.id)

    if entities := doc.ents:
        result.set_ents(filter_spans(map(moved, entities)))
    for name, group in doc.spans.items():
        if name != BUNSETSU and starts:
            result.spans[name] = SpanGroup(result, name=name, attrs=group.attrs, spans=list(map(moved, group)))


def _bunsetsu(doc: Doc, analysis: Analysis, places: dict[int, int]) -> Iterator[Span]:
    at, origins = 0, analysis.origins
    for sentence in analysis.sentences:
        *edges, at = accumulate([len(word.text) for word in sentence.words], initial=at)
        for start, end, _, _ in sentence.bunsetsu:
            yield Span(doc, places[origins[edges[start]]], places[origins[edges[end - 1]]] + 1)
