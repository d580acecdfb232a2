"""Between marked text and Docs."""

import warnings
from collections.abc import Sequence
from functools import cache

from spacy.language import Language
from spacy.tokens import Doc, Span

import ja_kanbun

from .kundoku.kunten import Character, plain_text, split_characters
from .notations import LossWarning, Syntax, dump, scan
from .notations.losses import describe_skipped
from .notations.pairs import from_pair
from .pipeline.handover import to_japanese
from .pipeline.storage import get_characters, pin_characters


def read(nlp: Language, text: str, notation: str | None = None) -> Doc:
    """A Doc of a marked text, with its kunten pinned. `nlp(doc)` then fills in only the rest.

    nlp (Language): The pipeline whose tokenizer makes the Doc. No component is run.
    text (str): The marked text. The Doc's text is this without its kunten and notes.
    notation (str | None): "brackets", "aozora", "unicode", "honkoku", "tei", "gckanbun", "sfkanbun",
        "conllu", "jsonl" or "plain". Detected if not given.
    RAISES (ValueError): If the syntax or the marks are invalid. It gives the line and column.
    """
    source = scan(text, notation)
    characters = source.require_valid(partial=True)
    if source.skipped:
        warnings.warn(describe_skipped(source.skipped), LossWarning, stacklevel=2)
    return make_doc(nlp, characters)


def write(doc: Doc | Span, notation: str = "brackets") -> str:
    """The text with its kunten. What the notation cannot hold is reported with a `LossWarning`.

    notation (str): Any that `read` takes, or "kakikudashi".
    """
    text, losses = dump(get_characters(doc), notation, syntax=syntax_of(doc) if notation == "conllu" else ())
    for loss in losses:
        warnings.warn(str(loss), LossWarning, stacklevel=2)
    return text


def align(nlp: Language, text: str, kakikudashi: str) -> Doc:
    """A Doc of the text, pinned to read as this 書き下し文. `nlp(doc)` then adds only furigana.

    kakikudashi (str): A character written in kana is found by itself (知らず), or named in braces (知ら{不ず}).
    RAISES (ValueError): If the kanji differ, or 返り点 cannot express their order.
    """
    return make_doc(nlp, from_pair(text, kakikudashi))


def translate(kanbun: str | Doc) -> Doc:
    """From 白文 to today's Japanese, with the shipped pipelines.

    kanbun (str | Doc): Plain or marked text, or a Doc that has been read.
    RETURNS (Doc): The analysed 書き下し文. Its `doc._.modern` is the translation.
    """
    reader, japanese = _shipped_reader(), shipped_pipeline()
    return japanese(to_japanese(japanese, reader(read(reader, kanbun)) if isinstance(kanbun, str) else kanbun))


@cache
def _shipped_reader() -> Language:
    return ja_kanbun.load()


@cache
def shipped_pipeline() -> Language:
    """The one for Japanese. Each component reads its weights only when it first runs.

    RAISES (ImportError): Without the extra [historical].
    """
    return ja_kanbun.load_historical()


def make_doc(nlp: Language, characters: Sequence[Character]) -> Doc:
    """A Doc of these characters, with their kunten pinned."""
    doc = nlp.make_doc(plain_text(list(characters)))
    pin_characters(doc, characters)
    return doc


def syntax_of(doc: Doc | Span) -> list[Syntax]:
    """A parse by characters. A token of several is headed by its first."""
    if not any(map(doc[:].doc.has_annotation, ("POS", "DEP", "SENT_START"))):
        return []
    starts, length = {}, 0
    sizes = [len(split_characters(token.text_with_ws)) for token in doc]
    for token, size in zip(doc, sizes, strict=True):
        starts[token.i], length = length, length + size
    syntax = []
    for token, size in zip(doc, sizes, strict=True):
        start = starts[token.i]
        syntax.append(
            Syntax(bool(token.is_sent_start), token.pos_, starts.get(token.head.i, start) - start, token.dep_)
        )
        syntax.extend(Syntax(False, token.pos_, -place, token.dep_ and "goeswith") for place in range(1, size))
    return syntax
