"""Running no more of the pipeline for Japanese than is wanted."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Token

from ...api import shipped_pipeline
from ...pipeline.handover import to_japanese
from ...pipeline.japanese_words import tag_of
from ...pipeline.senses import SENSES
from ...pipeline.translator import MODERN

SENSE_TAGGER, TRANSLATOR = "kanbun_senses", "kanbun_translator"


class Text(NamedTuple):
    """Japanese text, and the title of the work that it is from."""

    text: str
    work: str | None = None


class Meanings(NamedTuple):
    """Which of the two are wanted, or present. Each costs time."""

    senses: bool = False
    translation: bool = False

    @property
    def components(self) -> list[str]:
        return [name for name, is_wanted in zip((SENSE_TAGGER, TRANSLATOR), self, strict=True) if is_wanted]

    @property
    def other_components(self) -> list[str]:
        return Meanings(not self.senses, not self.translation).components


BOTH = Meanings(senses=True, translation=True)


def make_doc(nlp: Language, text: Text) -> Doc:
    doc = nlp.make_doc(text.text)
    doc._.work = text.work
    return doc


def analyse(nlp: Language, texts: Iterable[Text], wanted: Meanings) -> Iterator[Doc]:
    return nlp.pipe((make_doc(nlp, text) for text in texts), disable=wanted.other_components)


def translate_kanbun(nlp: Language, docs: Iterable[Doc], *, senses: bool) -> Iterator[tuple[Doc, Doc]]:
    """Each kanbun Doc that has been read, and the translated Doc of its 書き下し文."""
    kanbun, handed_over = tee(docs)
    skipped = Meanings(senses, translation=True).other_components
    return zip(kanbun, nlp.pipe((to_japanese(nlp, doc) for doc in handed_over), disable=skipped), strict=True)


def meanings_in(doc: Doc) -> Meanings:
    layers = {key[1] for key in doc.user_data if isinstance(key, tuple) and len(key) > 1}
    return Meanings(SENSES in layers, MODERN in layers)


def with_meanings(doc: Doc, wanted: Meanings) -> Doc:
    """An analysed Doc, or a copy of it to which the shipped components have added what it lacks."""
    present = meanings_in(doc).components
    missing = [name for name in wanted.components if name not in present]
    result = doc.copy() if missing else doc
    for name in missing:
        result = shipped_pipeline().get_pipe(name)(result)
    return result


def is_word(token: Token) -> bool:
    """Whitespace is not, nor are the control and zero-width characters that the analyser passes over."""
    return not (token.is_space or token.pos_ == "SPACE")


def inflection(token: Token) -> tuple[str, str]:
    """UniDic's conjugation type and form, such as 文語四段-ハ行 and 連用形-一般, or two empty strings."""
    tag = tag_of(token)
    return tag.conjugation, tag.form
