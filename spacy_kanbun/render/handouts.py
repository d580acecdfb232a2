"""The one entry to every kind of handout."""

from collections.abc import Iterable
from importlib import import_module

from .content import Source, content_of, default_layers
from .sheet import Sheet, layer_set

# Each format's module is imported on use, and its library with it.
_WRITERS = {"html": ".webpage", "docx": ".word", "pdf": ".pdf"}
FORMATS = tuple(_WRITERS)


def handout(
    characters: Source,
    format: str,
    *,
    layers: str | Iterable[str] | None = None,
    blanks: str | Iterable[str] = (),
    title: str = "",
    paper: str = "A4",
    size: float = 16,
) -> bytes:
    """A text set vertically on pages. Every kanji stands in the same place whatever the layers.

    characters (Sequence[Character] | Doc | Span): Kanbun with its kunten, or analysed Japanese.
    format (str): "html", "docx" or "pdf".
    layers (str | Iterable[str] | None): What to print, from `LAYERS`. "kundoku" is kaeriten, okurigana and
        furigana. By default `DEFAULT_LAYERS` for kanbun, and for Japanese the glosses and translation that it has.
    blanks (str | Iterable[str]): Layers left for the student to fill in, which makes an exercise sheet.
    title (str): Printed before the text.
    paper (str): One of `PAPERS`; landscape unless the name ends in "-portrait".
    size (float): The size of the kanji in points.
    RETURNS (bytes): The file's content.
    RAISES (ValueError): For an unknown setting, an overlong text, invalid marks where the reading is
        printed, or a PDF with characters that no installed font has.
    RAISES (ImportError): If glosses or a translation must be made without the extra [historical].
    """
    if format not in FORMATS:
        raise ValueError(f"There is no handout format {format!r}. Choose from {', '.join(FORMATS)}.")
    sheet = Sheet(
        layer_set(default_layers(characters) if layers is None else layers), layer_set(blanks), title, paper, size
    )
    return import_module(_WRITERS[format], __package__).write(content_of(characters, sheet), sheet)
