"""The one entry to every kind of handout."""

from collections.abc import Iterable, Sequence
from importlib import import_module

from spacy.tokens import Doc, Span

from ..kundoku.kunten import Character
from ..pipeline.storage import get_characters
from .sheet import DEFAULT_LAYERS, Sheet, layer_set

# Each format's module is imported on use, and its library with it.
_WRITERS = {"html": ".webpage", "docx": ".word", "pdf": ".pdf"}
FORMATS = tuple(_WRITERS)
MAX_LENGTH = 30_000


def handout(
    characters: Sequence[Character] | Doc | Span,
    format: str,
    *,
    layers: str | Iterable[str] = DEFAULT_LAYERS,
    blanks: str | Iterable[str] = (),
    title: str = "",
    paper: str = "A4",
    size: float = 16,
) -> bytes:
    """A text set vertically on pages. Every kanji stands in the same place whatever the layers.

    characters (Sequence[Character] | Doc | Span): The text with its kunten.
    format (str): "html", "docx" or "pdf".
    layers (str | Iterable[str]): What to print, from `LAYERS`. "kundoku" is kaeriten, okurigana and furigana.
    blanks (str | Iterable[str]): Layers left for the student to fill in, which makes an exercise sheet.
    title (str): Printed before the text.
    paper (str): One of `PAPERS`; landscape unless the name ends in "-portrait".
    size (float): The size of the kanji in points.
    RETURNS (bytes): The file's content.
    RAISES (ValueError): For an unknown setting, an overlong text, invalid marks where the reading is
        printed, or a PDF with characters that no installed font has.
    """
    if format not in FORMATS:
        raise ValueError(f"There is no handout format {format!r}. Choose from {', '.join(FORMATS)}.")
    sheet = Sheet(layer_set(layers), layer_set(blanks), title, paper, size)
    return import_module(_WRITERS[format], __package__).write(as_characters(characters), sheet)


def as_characters(source: Sequence[Character] | Doc | Span) -> Sequence[Character]:
    if len(source) > MAX_LENGTH:
        raise ValueError(f"A handout holds at most {MAX_LENGTH:,} characters, not {len(source):,}. Split the text.")
    return get_characters(source) if isinstance(source, Doc | Span) else source
