"""Where a command's result goes, and in what form."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

from ..kundoku.kunten import Character
from ..notations import Line, Loss, dump_lines
from ..render import FORMATS, handout
from ..render.handouts import MAX_LENGTH
from .files import open_output, report
from .options import TARGETS, require_choice

_BY_SUFFIX = {".htm": "html", ".xml": "tei", **{f".{name}": name for name in (*FORMATS, "jsonl", "conllu", "tei")}}


class Destination:
    """A notation or a handout, on standard output or in a file.

    to (str | None): The format; otherwise the one that the file's suffix names, or `default`.
    sheet (Any): The settings of `handout`, None where the user gave none.
    """

    def __init__(self, to: str | None, path: Path | None, default: str, **sheet: Any) -> None:
        require_choice("--to", to, TARGETS)
        self.format = to or _BY_SUFFIX.get(path.suffix.lower() if path else "", default)
        self.path = path
        self.sheet = {name: value for name, value in sheet.items() if value is not None}
        if self.sheet and not self.is_handout:
            raise ValueError(f"--{next(iter(self.sheet))} is for handouts. Add --to html, docx or pdf.")

    @property
    def is_handout(self) -> bool:
        return self.format in FORMATS

    def write(self, lines: Iterable[Line], *inputs: os.stat_result | None, at_once: bool = False) -> None:
        """Write the lines as they come, then report what the notation could not hold.

        inputs (os.stat_result | None): The files being read.
        at_once (bool): Let no line wait in a buffer.
        """
        losses: list[Loss] = []
        with open_output(self.path, *inputs) as stream:
            if self.is_handout:
                self._write_handout(lines, stream)
                return
            for text in dump_lines(lines, self.format, losses):
                stream.write(text.encode())
                if at_once:
                    stream.flush()
        for loss in losses:
            report(f"Warning: {loss}")

    def _write_handout(self, lines: Iterable[Line], stream: BinaryIO) -> None:
        if self.format != "html" and stream.isatty():
            raise ValueError(f"A {self.format} file cannot be shown in a terminal. Give --output.")
        characters: list[Character] = []
        for line in lines:
            characters += line.characters
            if len(characters) > MAX_LENGTH + 1:
                break
        stream.write(handout(characters[:-1], self.format, **self.sheet))
