"""`spacy kanbun parse`."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Annotated, Any

import typer
from spacy.language import Language
from spacy.tokens import Doc

from ..notations.detection import file_format
from ..render import FORMATS
from ..render.content import require_japanese_layers, require_length
from ..render.japanese.analysis import Meanings, Text, analyse
from ..render.japanese.formats import TEXT_FORMATS, dump_docs
from ..render.japanese.records import read_record
from ..render.sheet import Sheet, layer_set, meaning_layers
from . import options
from ._app import kanbun
from .destination import Destination
from .files import Input, clean_exit, progress_bar
from .garbage import collect_garbage_rarely
from .japanese_parsers import NAMES, OWN
from .japanese_pipeline import load_japanese, load_normalizer, require_known_settings

TARGETS = [*TEXT_FORMATS, *FORMATS]


@kanbun.command("parse")
@clean_exit()
def parse_cli(
    file: options.File = None,
    text: options.Text = None,
    to: Annotated[
        str | None,
        typer.Option(metavar="FORMAT", help=f"What to write: {', '.join(TARGETS)}. The suffix of --output can say."),
    ] = None,
    output: options.Output = None,
    senses: options.Senses = False,
    translate: options.Translate = False,
    work: options.Work = None,
    granularity: options.Granularity = None,
    conventions: options.Conventions = None,
    rules: options.RuleFiles = None,
    classical: options.Classical = False,
    model: Annotated[str, typer.Option(help=f"The parser: {NAMES}.")] = OWN,
    encoding: options.Encoding = None,
    layers: options.Layers = None,
    blanks: options.Blanks = None,
    title: options.Title = None,
    paper: options.Paper = None,
    size: options.Size = None,
) -> None:
    """Analyse classical or Meiji Japanese: CoNLL-U by default, or normalised text, JSONL, a translation, a handout."""
    destination = Destination(
        to, output, "conllu", TARGETS, layers=layers, blanks=blanks, title=title, paper=paper, size=size
    )
    require_known_settings(conventions, granularity)
    wanted = _wanted(destination, Meanings(senses or bool(granularity), translate or to == "translation"))
    source = Input(file, text, encoding)
    inputs = [source.status, *(path.stat() for path in rules or ())]
    if destination.format == "normalized" and model == OWN:
        nlp = load_normalizer(rules or (), classical)
    else:
        nlp = load_japanese(model, wanted, rules or (), classical, conventions, granularity)
    collect_garbage_rarely()
    with progress_bar(source, output) as progress:
        blocks = _blocks(source, work, nlp.max_length)
        if destination.is_handout:
            destination.write_handout(lambda: _whole_text(nlp, chain.from_iterable(blocks), wanted), *inputs)
            return
        at_once = source.path is None
        docs: Iterable[Iterable[Doc]] = (_counted(analyse(nlp, block, wanted), progress) for block in blocks)
        pieces = dump_docs(docs if at_once else [chain.from_iterable(docs)], destination.format, wanted)
        destination.write_text(pieces, *inputs, at_once=at_once)


def _wanted(destination: Destination, asked: Meanings) -> Meanings:
    """What the options ask for, and what a handout's layers do."""
    if destination.is_handout:
        destination.add_layers(meaning_layers(asked))
        sheet = Sheet(destination.sheet["layers"], layer_set(destination.sheet.get("blanks", ())))
        require_japanese_layers(sheet)
        return sheet.meanings
    for place, option in enumerate(("--senses", "--translate")):
        if asked[place]:
            holders = [name for name, held in TEXT_FORMATS.items() if held[place]]
            options.require_choice(f"With {option}, --to", destination.format, [*holders, *FORMATS])
    return asked


def _blocks(source: Input, work: str | None, longest: int) -> Iterator[list[Text]]:
    """The lines, as they arrive. A line of JSONL stands for its text. Those before a bad one are still answered."""
    notation, number = None, 0
    for block in source.blocks():
        texts: list[Text] = []
        try:
            for line in block:
                number += 1
                if notation is None and line.strip():
                    notation = _notation(source, line)
                found = read_record(line, number) if notation == "jsonl" and line.strip() else Text(line)
                if len(found.text) > longest:
                    raise ValueError(f"Line {number} has over {longest:,} characters. Break it up.")
                texts.append(Text(found.text, work or found.work))
        except ValueError:
            yield texts
            raise
        yield texts


def _notation(source: Input, first_line: str) -> str:
    notation = file_format(first_line) or "plain"
    if notation not in ("plain", "jsonl"):
        raise ValueError(f"{source.name} is in the notation {notation}. `parse` takes plain text or JSONL.")
    return notation


def _counted(docs: Iterable[Doc], progress: Any) -> Iterator[Doc]:
    for doc in docs:
        yield doc
        progress.update()


def _whole_text(nlp: Language, lines: Iterable[Text], wanted: Meanings) -> Doc:
    texts, length = [], -1
    for line in lines:
        texts.append(line)
        require_length(length := length + len(line.text) + 1)
    whole = "\n".join(line.text for line in texts)
    if not whole.strip():
        raise ValueError("There is no text to put on a handout.")
    return next(analyse(nlp, [Text(whole, next((line.work for line in texts if line.work), None))], wanted))
