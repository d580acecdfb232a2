"""`kanbun_okurigana`: okurigana, second readings and furigana, and so the 書き下し文."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

from spacy.language import Language
from spacy.tokens import Doc

from ..kundoku.furigana import add_furigana
from ..kundoku.kunten import Character
from ..kundoku.quotations import close_quotations
from ..kundoku.segments import Segment
from ..kundoku.styles import Style
from ..ml.kana import Request, decoder_for, given_kana
from ..ml.order import score_orders
from ..ml.samples import characters_of, steps_of, structure_of
from ..ml.spelling import write_kana
from ..ml.viterbi import Floats
from .base import KanbunPipe, map_flat
from .sentences import ENCODED, sentences_of
from .storage import BEFORE_KANA, KANA, LAYERS, get_characters, hand_on, offsets_of, set_records

Furigana = Literal["all", "hard", "none"]


class OkuriganaTagger(KanbunPipe[list[Character]]):
    looks_ahead = True

    def __init__(
        self,
        nlp: Language,
        name: str,
        style: Style,
        furigana: Furigana,
        check_conjugation: bool,
        scorer: Callable | None,
    ) -> None:
        super().__init__(nlp, name, scorer)
        self.check_conjugation = check_conjugation
        self.style = style
        self.furigana = furigana

    def predict(self, docs: Sequence[Doc]) -> Sequence[list[Character]]:
        return self.begin(docs)()

    def begin(self, docs: Sequence[Doc]) -> Callable[[], Sequence[list[Character]]]:
        return self.start_filling([get_characters(doc, BEFORE_KANA) for doc in docs], self._encoded(docs))

    def _encoded(self, docs: Sequence[Doc]) -> list[list[tuple[Segment, Floats]]]:
        """Each Doc's sentences and their states, from the kaeriten component if it has just run."""
        network = self.network
        handed = [found if (found := ENCODED.pop(doc, None)) and found.network is network else None for doc in docs]
        missing = [
            [] if found else sentences_of(doc, BEFORE_KANA).segments for doc, found in zip(docs, handed, strict=True)
        ]
        scored = map_flat(lambda segments: score_orders(network, [segment.keys for segment in segments]), missing)
        return [
            list(
                zip(found.segments, found.memories, strict=True)
                if found
                else zip(segments, [s.memory for s in scores], strict=True)
            )
            for found, segments, scores in zip(handed, missing, scored, strict=True)
        ]

    def start_filling(
        self, texts: Sequence[list[Character]], encoded: Sequence[Sequence[tuple[Segment, Floats]]]
    ) -> Callable[[], Sequence[list[Character]]]:
        """Calling what this returns gives the marked characters their kana, in place."""
        sentences, requests = [], []
        for characters, found in zip(texts, encoded, strict=True):
            for segment, memory in found:
                members = characters_of(segment, characters)
                if steps := steps_of(*structure_of(members)):
                    sentences.append(members)
                    requests.append(Request(segment.keys, memory, steps, given_kana(members, steps)))
        decoded = decoder_for(self.network, self.style).start(requests, check_conjugation=self.check_conjugation)

        def fill() -> Sequence[list[Character]]:
            for members, request, result in zip(sentences, requests, decoded(), strict=True):
                write_kana(members, request, result, self.style)
            for characters in texts:
                close_quotations(characters)
                if self.furigana != "none":
                    add_furigana(characters, style=self.style, which=self.furigana)
            return texts

        return fill

    def set_annotation(self, doc: Doc, annotation: list[Character]) -> None:
        set_records(doc, KANA, zip(offsets_of(annotation), map(_kana_fields, annotation), strict=False))
        hand_on(doc, LAYERS, annotation)


def _kana_fields(character: Character) -> dict[str, Any]:
    # Spelled out, since a loop over the fields takes twice as long and this runs for every character.
    record: dict[str, Any] = {}
    if character.kana_confidence < 1:
        record["kana_confidence"] = character.kana_confidence
    if character.okurigana:
        record["okurigana"] = character.okurigana
    if character.furigana:
        record["furigana"] = character.furigana
    if character.second_reading:
        record["second_reading"] = character.second_reading
    if character.in_kana:
        record["in_kana"] = True
    if character.pause:
        record["pause"] = True
    if character.ruby_span > 1:
        record["ruby_span"] = character.ruby_span
    return record
