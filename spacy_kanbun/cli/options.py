"""The options that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from ..notations import NOTATIONS, READABLE
from ..render import FORMATS, LAYERS, PAPERS

TARGETS = [*NOTATIONS, *FORMATS]
FURIGANA = ("none", "hard", "all")
_HANDOUT = "Handouts (html, docx, pdf)"


def as_typed(text: str | None) -> str | None:
    """In the C locale, Python leaves an argument's UTF-8 undecoded."""
    try:
        return text and text.encode(errors="surrogateescape").decode()
    except UnicodeError:
        raise typer.BadParameter("It is not in the terminal's encoding.") from None


File = Annotated[
    Path | None, typer.Argument(help="The file to read; standard input if there is none.", show_default=False)
]
Text = Annotated[
    str | None, typer.Option("--text", "-t", callback=as_typed, help="The text itself, in place of a file.")
]
From = Annotated[
    str | None,
    typer.Option("--from", metavar="NOTATION", help=f"The input's notation, if not detected: {', '.join(READABLE)}."),
]
To = Annotated[
    str | None,
    typer.Option(
        "--to", metavar="FORMAT", help=f"What to write: {', '.join(TARGETS)}. The suffix of --output can say."
    ),
]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="The file to write, in place of standard output.")]
Encoding = Annotated[str | None, typer.Option(help="The input's encoding, if not UTF-8, UTF-16 or Shift_JIS.")]
Style = Annotated[str | None, typer.Option(help="school (the default) or modern.")]
Dictionary = Annotated[Path | None, typer.Option(help="A file of names, compounds and house readings.")]
Model = Annotated[str, typer.Option(help="The pipeline's name or folder.")]
Senses = Annotated[bool, typer.Option("--senses", help="Also give each content word its 分類語彙表 sense.")]
Translate = Annotated[bool, typer.Option("--translate", help="Also translate into today's Japanese.")]
Work = Annotated[
    str | None,
    typer.Option(
        metavar="TITLE", callback=as_typed, help="The work that the text is from, which guides senses and translation."
    ),
]
Granularity = Annotated[
    str | None, typer.Option(help="Senses as fine codes (1.1641, the default) or middle ones (1.16).")
]
Conventions = Annotated[
    str | None, typer.Option(help="The treebank that the trees follow: meiji (the default) or gsd.")
]
RuleFiles = Annotated[list[Path] | None, typer.Option("--rules", help="A file of your own rules. May be repeated.")]
Classical = Annotated[
    bool, typer.Option("--classical", help="Normalise the characters, but keep classical kana and spellings.")
]
Layers = Annotated[
    str | None,
    typer.Option(help=f"What to print, parted by commas: {', '.join(LAYERS)}, kundoku.", rich_help_panel=_HANDOUT),
]
Blanks = Annotated[
    str | None, typer.Option(help="Layers to leave blank, which makes an exercise sheet.", rich_help_panel=_HANDOUT)
]
Title = Annotated[
    str | None, typer.Option(callback=as_typed, help="Printed before the text.", rich_help_panel=_HANDOUT)
]
Paper = Annotated[str | None, typer.Option(help=f"{', '.join(PAPERS)}.", rich_help_panel=_HANDOUT)]
Size = Annotated[float | None, typer.Option(help="The size of the kanji in points.", rich_help_panel=_HANDOUT)]


def require_choice(option: str, value: str | None, choices: Iterable[str]) -> None:
    if value is not None and value not in choices:
        raise ValueError(f"{option} cannot be {value!r}. Choose from {', '.join(choices)}.")
