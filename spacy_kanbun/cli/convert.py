"""`spacy kanbun convert`."""

from collections.abc import Iterator
from itertools import chain
from typing import Annotated

import typer

from ..kundoku.kakikudashi import kakikudashi
from ..kundoku.kunten import Character
from ..notations import Line
from ..notations.conventions import spell_out
from . import options
from ._app import kanbun
from .destination import Destination
from .files import Input, clean_exit, report
from .marked_input import MarkedInput


@kanbun.command("convert")
@clean_exit()
def convert_cli(
    file: options.File = None,
    text: options.Text = None,
    notation: options.From = None,
    to: options.To = None,
    output: options.Output = None,
    keep_invalid: Annotated[bool, typer.Option("--keep-invalid", help="Copy invalid marks as they stand.")] = False,
    encoding: options.Encoding = None,
    layers: options.Layers = None,
    blanks: options.Blanks = None,
    title: options.Title = None,
    paper: options.Paper = None,
    size: options.Size = None,
) -> None:
    """Write a marked text in another notation (brackets by default) or as a handout. No model adds anything."""
    destination = Destination(to, output, "brackets", layers=layers, blanks=blanks, title=title, paper=paper, size=size)
    source = Input(file, text, encoding)
    lines = _lines(MarkedInput(source, notation), destination, keep_invalid)
    destination.write(lines, source.status, at_once=source.is_terminal)


def _lines(marked: MarkedInput, destination: Destination, keep_invalid: bool) -> Iterator[Line]:
    shows_reading = destination.is_handout or destination.format == "kakikudashi"
    has_text = has_okurigana = False
    for characters in chain.from_iterable(marked.lines(keep_invalid=keep_invalid)):
        if shows_reading:
            has_text = has_text or len(characters) > 1
            has_okurigana = has_okurigana or any(character.okurigana for character in characters)
            yield Line(_spelt_out(characters, marked))
        elif destination.format == "jsonl" and not keep_invalid:
            yield Line(characters, extra={"kakikudashi": kakikudashi(_spelt_out(characters[:-1], marked))})
        else:
            yield Line(characters)
    if has_text and not has_okurigana:
        report("Warning: The text has no okurigana, so it gives no full 書き下し文. `read` adds them.")


def _spelt_out(characters: list[Character], marked: MarkedInput) -> list[Character]:
    """Apply the conventions of an edition, unless a model or an alignment has already decided."""
    is_decided = not marked.is_edition and any(c.silent or c.in_kana or c.given or c.confidence < 1 for c in characters)
    return characters if is_decided else spell_out(characters)
