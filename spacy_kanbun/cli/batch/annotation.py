"""What a batch runs on each text, and what it writes about it. A new mode or field is added here alone."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ...api import read
from ...kundoku.kunten import Character
from ...notations.jsonl import to_record
from ...pipeline.storage import get_characters
from ..read import load_pipeline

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

    def load(self) -> Language:
        nlp = load_pipeline(self.model, self.dictionary, False, style=self.style, furigana=self.furigana)
        for name in ("kanbun_constructions", *(_ANALYSIS if self.analyse else ())):
            if name in nlp.component_names:
                nlp.enable_pipe(name)
        return nlp

    def make_doc(self, nlp: Language, text: str) -> Doc:
        return read(nlp, text, self.notation)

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
        return row

    def columns(self) -> dict[str, Any]:
        """The type of each field of `describe`: a Python type, a list of one, or a dict of them."""
        columns: dict[str, Any] = {"text": str, "kakikudashi": str, "reading_order": [int]}
        columns |= {field.name: [_NESTED.get(field.name, type(field.default))] for field in fields(Character)[1:]}
        columns |= {"sentence_starts": [int], "constructions": [_SPAN]}
        return columns | ({"words": [_SPAN], "pos": [str], "head": [int], "dep": [str]} if self.analyse else {})
