"""`spacy kanbun read`."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any

import typer
from spacy.language import Language
from spacy.tokens import Doc

from ..api import make_doc, shipped_pipeline, syntax_of
from ..kundoku.automaton import MarkError
from ..kundoku.kunten import Character, is_private_use, unmarked
from ..kundoku.styles import STYLES
from ..notations import NOTATIONS, Line
from ..notations.conventions import without_usual_furigana
from ..notations.jsonl import to_record
from ..pipeline.storage import get_characters
from ..render import DEFAULT_LAYERS, FORMATS
from ..render.japanese.analysis import translate_kanbun
from ..render.japanese.detection import looks_japanese
from ..render.japanese.records import translation_fields
from ..render.sheet import MEANING_LAYERS
from . import options
from ._app import kanbun
from .destination import Destination
from .files import Input, clean_exit, progress_bar, report
from .garbage import collect_garbage_rarely
from .kanbun_pipeline import load_kanbun
from .marked_input import MarkedInput

MAX_ALTERNATIVES = 20
_LISTS_ALTERNATIVES = ("kakikudashi", "brackets", "aozora", "unicode", "honkoku", "jsonl")
_HOLDS_TRANSLATION = ("kakikudashi", "jsonl", *FORMATS)
# Enough for the pipeline to work on one part while the network runs on the next.
_BATCH_CHARACTERS = 60_000


@kanbun.command("read")
@clean_exit()
def read_cli(
    file: options.File = None,
    text: options.Text = None,
    style: options.Style = None,
    notation: options.From = None,
    to: options.To = None,
    output: options.Output = None,
    furigana: Annotated[
        str | None, typer.Option(help="none, hard or all. A 書き下し文 has none by default, other output all.")
    ] = None,
    dictionary: options.Dictionary = None,
    alternatives: Annotated[
        int, typer.Option(min=0, max=MAX_ALTERNATIVES, metavar="N", help="Also list up to N next-best readings.")
    ] = 0,
    translate: options.Translate = False,
    model: options.Model = "ja_kanbun",
    encoding: options.Encoding = None,
    layers: options.Layers = None,
    blanks: options.Blanks = None,
    title: options.Title = None,
    paper: options.Paper = None,
    size: options.Size = None,
) -> None:
    """Print a line of 書き下し文 for each line of kanbun. Any kunten that the text has are kept."""
    destination = Destination(
        to, output, "kakikudashi", layers=layers, blanks=blanks, title=title, paper=paper, size=size
    )
    options.require_choice("--style", style, STYLES)
    options.require_choice("--furigana", furigana, options.FURIGANA)
    if alternatives:
        options.require_choice("With --alternatives, --to", destination.format, _LISTS_ALTERNATIVES)
    japanese = None
    if translate:
        options.require_choice("With --translate, --to", destination.format, _HOLDS_TRANSLATION)
        japanese = shipped_pipeline()
    if translate and destination.is_handout:
        destination.add_layers([*DEFAULT_LAYERS, *MEANING_LAYERS] if layers is None else ["translation"])
        japanese = None  # A handout makes its own.
    source = Input(file, text, encoding)
    marked = MarkedInput(source, notation)
    dictionary_status = dictionary.stat() if dictionary else None
    if furigana is None and destination.format in ("kakikudashi", "plain", "unicode"):
        furigana = "none"
    nlp = load_kanbun(model, dictionary, destination.format == "conllu", style=style, furigana=furigana)
    collect_garbage_rarely()
    reader = _Reader(nlp, destination.format, furigana, alternatives, japanese)
    with progress_bar(source, output) as progress:
        lines = reader.lines(marked.lines(partial=True), progress)
        destination.write(lines, source.status, dictionary_status, at_once=source.path is None)
    if looks_japanese(marked.head):
        report("Warning: This looks like Japanese, and was read as kanbun. For 古文 or a 書き下し文, use `parse`.")


class _Reader:
    """Turns lines of input into lines to write.

    japanese (Language | None): The pipeline that translates them, if they are to be translated.
    """

    def __init__(
        self, nlp: Language, format: str, furigana: str | None, alternatives: int, japanese: Language | None
    ) -> None:
        self.nlp = nlp
        self.format = format
        self.furigana = furigana
        self.alternatives = alternatives
        self.japanese = japanese
        self.line_number = 0

    def lines(self, blocks: Iterable[Iterable[list[Character]]], progress: Any) -> Iterator[Line]:
        # The pipeline's own warning cannot know the line.
        warnings.filterwarnings("ignore", message=".*private-use")
        for block in blocks:
            for batch in _batches(block):
                docs = [self._doc(characters[:-1]) for characters in batch]
                try:
                    results = list(self._read(docs, batch))
                except MarkError:
                    # Kunten that no reading can satisfy. One line at a time shows which.
                    yield from self._read_singly(batch)
                else:
                    yield from results
                progress.update(len(batch))

    def _read(self, docs: list[Doc], batch: list[list[Character]]) -> Iterator[Line]:
        for (doc, translated), characters in zip(self._translated(self.nlp.pipe(docs)), batch, strict=True):
            yield from self._results(doc, translated, characters[-1])

    def _translated(self, docs: Iterable[Doc]) -> Iterable[tuple[Doc, Doc | None]]:
        if self.japanese is None:
            return ((doc, None) for doc in docs)
        return translate_kanbun(self.japanese, docs, senses=self.format == "jsonl")

    def _read_singly(self, batch: list[list[Character]]) -> Iterator[Line]:
        for number, characters in enumerate(batch, self.line_number - len(batch) + 1):
            try:
                yield from self._read([make_doc(self.nlp, characters[:-1])], [characters])
            except MarkError as error:
                raise ValueError(f"Line {number} has no reading that keeps its kunten: {error.cause}.") from None

    def _doc(self, characters: list[Character]) -> Doc:
        self.line_number += 1
        if len(characters) > self.nlp.max_length:
            raise ValueError(f"Line {self.line_number} has over {self.nlp.max_length:,} characters. Break it up.")
        for place, character in enumerate(characters, 1):
            if character.text >= "\ue000" and is_private_use(character.text):
                where = f"Line {self.line_number}, character {place} (U+{ord(character.text[0]):04X})"
                report(f"Warning: {where} is private-use, and is read as an unknown word.")
        return make_doc(self.nlp, characters)

    def _results(self, doc: Doc, translated: Doc | None, line_break: Character) -> Iterator[Line]:
        best = get_characters(doc)
        others = self._next_best(doc)
        if self.format == "jsonl":
            extra = {} if translated is None else translation_fields(translated)
            if self.alternatives:
                extra["alternatives"] = [{"probability": o.probability, **to_record(o.characters)} for o in others]
            yield Line([*best, line_break], extra=extra)
            return
        syntax = syntax_of(doc) if self.format == "conllu" else []
        yield Line(
            [*self._shown(best), line_break],
            syntax and [*syntax, syntax[-1]._replace(starts_sentence=False)],
            translation=translated._.modern.strip() if translated else "",
        )
        for other in others:
            yield Line([*unmarked(f"\t{other.probability:.3f}\t"), *self._shown(other.characters), Character("\n")])

    def _next_best(self, doc: Doc) -> list[Any]:
        if not self.alternatives or not doc.text.strip():
            return []
        from ..pipeline.alternatives import alternatives

        ranked = alternatives(self.nlp, doc, self.alternatives + 1)
        return [other for other in ranked if other.kakikudashi != doc._.kakikudashi][: self.alternatives]

    def _shown(self, characters: Sequence[Character]) -> Sequence[Character]:
        if self.format == "kakikudashi":
            return characters if self.furigana == "none" else _with_furigana_in_text(characters)
        if self.furigana == "none" and self.format in NOTATIONS and NOTATIONS[self.format].is_edition:
            return list(map(without_usual_furigana, characters))
        return characters


def _batches(lines: Iterable[list[Character]]) -> Iterator[list[list[Character]]]:
    """Batches of lines. Those before an invalid line are still answered."""
    batch: list[list[Character]] = []
    size = 0
    try:
        for line in lines:
            batch.append(line)
            size += len(line)
            if size >= _BATCH_CHARACTERS:
                yield batch
                batch, size = [], 0
    except ValueError:
        yield batch
        raise
    yield batch


def _with_furigana_in_text(characters: Sequence[Character]) -> list[Character]:
    """Characters whose 書き下し文 shows the furigana in brackets: 学（まな）びて."""
    shown = list(characters)
    for index, character in enumerate(characters):
        if character.furigana and not character.in_kana:
            last = min(index + character.ruby_span, len(shown)) - 1
            shown[last] = replace(shown[last], okurigana=f"（{character.furigana}）{shown[last].okurigana}")
    return shown
