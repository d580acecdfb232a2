"""What a batch runs on each text, and what it writes about it. A new mode or field is added here alone."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import tee
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ...api import read, shipped_pipeline
from ...kundoku.kunten import Character
from ...notations.jsonl import to_record
from ...pipeline.storage import get_characters
from ...render.japanese.analysis import Meanings, Text, make_doc, translate_kanbun
from ...render.japanese.records import japanese_columns, japanese_record, translation_columns, translation_fields
from ..japanese_parsers import OWN
from ..japanese_pipeline import load_japanese
from ..kanbun_pipeline import load_kanbun
from .inputs import Record

# The key in a kanbun Doc's user_data for the fields of its translation.
TRANSLATION = "kanbun_translation"
_DIGITS = 4
_SPAN = {"start": int, "end": int, "label": str}
_NESTED = {"notes": [[str]], "given": [str]}
_ANALYSIS = ("kanbun_words", "kanbun_syntax")


@dataclass(frozen=True)
class Reading:
    """The settings of a job that decide its results."""

    model: str = "ja_kanbun"
    notation: str | None = None
    style: str | None = None
    furigana: str | None = None
    dictionary: Path | None = None
    analyse: bool = False
    translate: bool = False

    @property
    def files(self) -> dict[str, Sequence[Path]]:
        """The settings that name files, whose content counts and not their place."""
        return {"dictionary": [self.dictionary] if self.dictionary else []}

    def load(self) -> Language:
        nlp = load_kanbun(self.model, self.dictionary, False, style=self.style, furigana=self.furigana)
        for name in ("kanbun_constructions", *(_ANALYSIS if self.analyse else ())):
            if name in nlp.component_names:
                nlp.enable_pipe(name)
        if self.translate:
            shipped_pipeline()  # So that a missing extra is reported before any work is done.
        return nlp

    def make_doc(self, nlp: Language, record: Record) -> Doc:
        return read(nlp, record.text, self.notation)

    def run(self, nlp: Language, docs: Iterable[tuple[Doc, int]]) -> Iterator[tuple[Doc, int]]:
        """Each Doc annotated, with the number that it came with."""
        done = nlp.pipe(docs, as_tuples=True)
        if not self.translate:
            yield from done
            return
        kanbun, numbered = tee(done)
        translated = translate_kanbun(shipped_pipeline(), (doc for doc, _ in kanbun), senses=True)
        for (doc, japanese), (_, number) in zip(translated, numbered, strict=True):
            doc.user_data[TRANSLATION] = translation_fields(japanese)
            yield doc, number

    def describe(self, doc: Doc) -> dict[str, Any]:
        """The fields of a Doc that has been through the pipeline."""
        row = to_record(get_characters(doc))
        for name in ("confidence", "kana_confidence"):
            if name in row:
                row[name] = [round(value, _DIGITS) for value in row[name]]
        if "given" in row:
            row["given"] = list(map(sorted, row["given"]))
        if doc.has_annotation("SENT_START"):
            row["sentence_starts"] = [sentence.start for sentence in doc.sents]
        for name, spans in doc.spans.items():
            row[name] = [{"start": span.start, "end": span.end, "label": span.label_} for span in spans]
        if self.analyse:
            row["pos"] = [token.pos_ for token in doc]
            row["head"] = [token.head.i for token in doc]
            row["dep"] = [token.dep_ for token in doc]
        return row | doc.user_data.get(TRANSLATION, {})

    def columns(self) -> dict[str, Any]:
        """The type of each field of `describe`: a Python type, a list of one, or a dict of them."""
        columns: dict[str, Any] = {"text": str, "kakikudashi": str, "reading_order": [int]}
        columns |= {field.name: [_NESTED.get(field.name, type(field.default))] for field in fields(Character)[1:]}
        columns |= {"sentence_starts": [int], "constructions": [_SPAN]}
        columns |= {"words": [_SPAN], "pos": [str], "head": [int], "dep": [str]} if self.analyse else {}
        return columns | (translation_columns() if self.translate else {})


@dataclass(frozen=True)
class JapaneseReading(Reading):
    """work (str | None): Otherwise each record's own field of that name."""

    model: str = OWN
    senses: bool = False
    work: str | None = None
    rules: tuple[Path, ...] = ()
    classical: bool = False
    conventions: str | None = None
    granularity: str | None = None

    @property
    def files(self) -> dict[str, Sequence[Path]]:
        return {"rules": self.rules}

    @property
    def meanings(self) -> Meanings:
        return Meanings(self.senses or bool(self.granularity), self.translate)

    def load(self) -> Language:
        return load_japanese(self.model, self.meanings, self.rules, self.classical, self.conventions, self.granularity)

    def make_doc(self, nlp: Language, record: Record) -> Doc:
        own = json.loads(record.meta).get("work")
        return make_doc(nlp, Text(record.text, self.work or (own if isinstance(own, str) else None)))

    def run(self, nlp: Language, docs: Iterable[tuple[Doc, int]]) -> Iterator[tuple[Doc, int]]:
        return nlp.pipe(docs, as_tuples=True)

    def describe(self, doc: Doc) -> dict[str, Any]:
        return japanese_record(doc, self.meanings)

    def columns(self) -> dict[str, Any]:
        return japanese_columns(self.meanings)
