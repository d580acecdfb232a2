"""Where a command's result goes, and in what form."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from ..kundoku.kunten import Character
from ..notations import Line, Loss, dump_lines
from ..render import FORMATS, handout
from ..render.content import MAX_LENGTH, Source
from ..render.sheet import layer_set
from .files import open_output, report
from .options import TARGETS, require_choice

_BY_SUFFIX = {
    ".htm": "html",
    ".xml": "tei",
    ".tex": "gckanbun",
    **{f".{name}": name for name in (*FORMATS, "jsonl", "conllu", "tei")},
}


class Destination:
    """A notation or a handout, on standard output or in a file.

    to (str | None): The format; otherwise the one that the file's suffix names, or `default`.
    targets (Sequence[str]): The formats that the command can write.
    sheet (Any): The settings of `handout`, None where the user gave none.
    """

    def __init__(
        self, to: str | None, path: Path | None, default: str, targets: Sequence[str] = TARGETS, **sheet: Any
    ) -> None:
        require_choice("--to", to, targets)
        self.format = to or _BY_SUFFIX.get(path.suffix.lower() if path else "", default)
        require_choice(f"The format of {path}", self.format, targets)
        self.path = path
        self.sheet = {name: value for name, value in sheet.items() if value is not None}
        if self.sheet and not self.is_handout:
            raise ValueError(f"--{next(iter(self.sheet))} is for handouts. Add --to html, docx or pdf.")

    @property
    def is_handout(self) -> bool:
        return self.format in FORMATS

    def add_layers(self, layers: Iterable[str]) -> None:
        self.sheet["layers"] = layer_set(self.sheet.get("layers", ())).union(layers)

    def write(self, lines: Iterable[Line], *inputs: os.stat_result | None, at_once: bool = False) -> None:
        """Write the lines as they come, then report what the notation could not hold.

        inputs (os.stat_result | None): The files being read.
        at_once (bool): Let no line wait in a buffer.
        """
        if self.is_handout:
            self.write_handout(lambda: _handout_text(lines), *inputs)
            return
        losses: list[Loss] = []
        self.write_text(dump_lines(lines, self.format, losses), *inputs, at_once=at_once)
        for loss in losses:
            report(f"Warning: {loss}")

    def write_text(self, pieces: Iterable[str], *inputs: os.stat_result | None, at_once: bool = False) -> None:
        with open_output(self.path, *inputs) as stream:
            for text in pieces:
                stream.write(text.encode())
                if at_once:
                    stream.flush()

    def write_handout(self, make_source: Callable[[], Source], *inputs: os.stat_result | None) -> None:
        """make_source (Callable): Does the slow work, once the output is known to be usable."""
        with open_output(self.path, *inputs) as stream:
            if self.format != "html" and stream.isatty():
                raise ValueError(f"A {self.format} file cannot be shown in a terminal. Give --output.")
            stream.write(handout(make_source(), self.format, **self.sheet))


def _handout_text(lines: Iterable[Line]) -> list[Character]:
    characters: list[Character] = []
    for line in lines:
        characters += line.characters
        if len(characters) > MAX_LENGTH + 1:
            break
    return characters[:-1]
