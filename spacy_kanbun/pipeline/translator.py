"""`kanbun_translator`: each sentence in today's Japanese."""

from collections.abc import Sequence
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from ..historical.rewording import untranslatable
from ..historical.words import SPACE, Bunsetsu, Sentence, Word
from ..ml.japanese.t5 import T5Translator
from ..ml.japanese.translator import Translation, Translator
from ..ml.japanese.weights import Weights
from .analyser import BUNSETSU
from .base import regroup
from .extensions import add_extension
from .japanese_words import require_analysis, sentence_words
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
            opens = {span.start for span in doc.spans.get(BUNSETSU, ())}
            requests.append(
                [
                    (tokens, _sentence(tokens, words, opens), doc._.work)
                    for _, tokens, words in sentence_words(doc)
                    if words
                ]
            )
        flat = [(sentence, work) for found in requests for _, sentence, work in found]
        translations = regroup(self.trained(flat) if flat else (), requests)
        results: list[Records] = []
        for found, translated in zip(requests, translations, strict=True):
            results.append({MODERN: {}, UNTRANSLATED: {}})
            for (tokens, sentence, _), translation in zip(found, translated, strict=True):
                reason = results[-1][UNTRANSLATED][tokens[0].idx] = _reason_to_refuse(sentence.words, translation)
                pieces = _left_as_it_is(tokens) if reason else translation.pieces
                results[-1][MODERN].update(zip((token.idx for token in tokens), pieces, strict=True))
        return results

    def set_annotation(self, doc: Doc, annotation: Records) -> None:
        for layer, records in annotation.items():
            set_records(doc, layer, records.items())


class T5TranslatorPipe(TranslatorPipe):
    kind = T5Translator

    def _load(self, source: str) -> Weights:
        return T5Translator.load(source)


def _sentence(tokens: Sequence[Token], words: list[Word], opens: set[int]) -> Sentence:
    edges = [0, *(place for place, token in enumerate(tokens) if place and token.i in opens), len(words)]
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


@Language.factory(
    "kanbun_translator",
    requires=["token.tag", "token.norm", "token.morph"],
    assigns=["doc._.modern", "span._.modern"],
    default_config={"weights": None, "t5": None},
)
def make_translator(nlp: Language, name: str, weights: str | None, t5: str | None) -> TranslatorPipe:
    """t5 (str | None): The name or folder of a fine-tuned T5, to translate in place of the shipped network."""
    return T5TranslatorPipe(nlp, name, t5) if t5 else TranslatorPipe(nlp, name, weights)
