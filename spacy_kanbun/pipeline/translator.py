"""`kanbun_translator`: each sentence in today's Japanese."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from spacy.tokens import Doc, Span, Token

from ..historical.rewording import untranslatable
from ..historical.words import FUNCTION_CLASSES, SPACE, Bunsetsu, Sentence, Word
from ..ml.japanese.t5 import T5Translator
from ..ml.japanese.translator import Translation, Translator
from ..ml.japanese.weights import Weights
from .analyser import BUNSETSU
from .base import regroup
from .extensions import add_extension
from .japanese_words import PlacedWords, placed_words, require_analysis, work_of
from .storage import record_at, set_records
from .trained import TrainedPipe

# Both are keyed like token extensions: what each token became, and at a sentence's start why it was left as it is.
MODERN, UNTRANSLATED = "kanbun_modern", "kanbun_untranslated"
OPENING, CLOSING = "〔未訳：", "〕"
LEAST_CONFIDENCE = 0.17

# For each layer, the text to store at each offset.
Records = dict[str, dict[int, str]]


class TranslatorPipe(TrainedPipe[Translator | T5Translator, Records]):
    kind: type[Weights] = Translator
    shipped_folder = "translator"

    def predict(self, docs: Sequence[Doc]) -> list[Records]:
        requests = []
        for doc in docs:
            require_analysis(doc, self.name)
            found, work = placed_words(doc), work_of(doc)
            opens = _bunsetsu_starts(doc, found)
            requests.append([(placed, _sentence(placed, opens), work) for placed in found])
        flat = [(sentence, work) for of_doc in requests for _, sentence, work in of_doc]
        translations = regroup(self.trained(flat) if flat else (), requests)
        results: list[Records] = []
        for doc, of_doc, translated in zip(docs, requests, translations, strict=True):
            results.append({MODERN: {}, UNTRANSLATED: {}})
            for ((indices, offsets, words), _, _), translation in zip(of_doc, translated, strict=True):
                reason = results[-1][UNTRANSLATED][offsets[0]] = _reason_to_refuse(words, translation)
                pieces = _left_as_it_is([doc[index] for index in indices]) if reason else translation.pieces
                results[-1][MODERN].update(zip(offsets, pieces, strict=True))
        return results

    def set_annotation(self, doc: Doc, annotation: Records) -> None:
        for layer, records in annotation.items():
            set_records(doc, layer, records.items())


class T5TranslatorPipe(TranslatorPipe):
    kind = T5Translator

    def _load(self, source: str) -> Weights:
        return T5Translator.load(source)


def _bunsetsu_starts(doc: Doc, sentences: Sequence[PlacedWords]) -> set[int]:
    """As character offsets. Without the analyser's bunsetsu, a content word after a function word opens one."""
    # spaCy does not update spans when tokens are merged, and then refuses those that lie past the end.
    with suppress(KeyError, IndexError):
        return {span.start_char for span in doc.spans[BUNSETSU]}
    return {
        at
        for _, offsets, words in sentences
        for at, (before, word) in zip(offsets[1:], pairwise(words), strict=True)
        if before.tag.word_class in FUNCTION_CLASSES and word.tag.word_class not in FUNCTION_CLASSES
    }


def _sentence(placed: PlacedWords, opens: set[int]) -> Sentence:
    _, offsets, words = placed
    edges = [0, *(place for place, at in enumerate(offsets) if place and at in opens), len(words)]
    return Sentence(words, [Bunsetsu(start, end, 0) for start, end in pairwise(edges)])


def _reason_to_refuse(words: Sequence[Word], translation: Translation) -> str:
    if reason := untranslatable(words):
        return reason
    if translation.is_flipped:
        return "its negation would be lost"
    return "the translation would be a guess" if translation.confidence < LEAST_CONFIDENCE and len(words) > 4 else ""


def _left_as_it_is(tokens: Sequence[Token]) -> list[str]:
    pieces = [token.text_with_ws for token in tokens[:-1]] + [tokens[-1].text + CLOSING]
    return [OPENING + pieces[0], *pieces[1:]]


def _token_modern(token: Token) -> str:
    """Whitespace stays, so the translation has the lines of the original."""
    if token.tag_ == SPACE.pos:
        return "".join(filter(str.isspace, token.text))
    # Looked up by character, in case tokens have been merged since.
    text = "".join(record_at(token.doc, MODERN, at, "") for at in range(token.idx, token.idx + len(token)))
    return text + token.whitespace_ if text[-1:].isascii() and text[-1:] != " " else text


def _modern(source: Doc | Span) -> str:
    text = "".join(map(_token_modern, source))
    return text if isinstance(source, Doc) else text.strip()


def _untranslated(span: Span) -> str:
    reasons = (record_at(span.doc, UNTRANSLATED, token.idx) for token in span)
    return next(filter(None, reasons), "")


add_extension(Doc, "modern", getter=_modern)
add_extension(Span, "modern", getter=_modern)
add_extension(Token, "modern", getter=_token_modern)
add_extension(Span, "untranslated", getter=_untranslated)
