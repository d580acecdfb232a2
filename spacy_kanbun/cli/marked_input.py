"""An input as lines of characters, in whatever notation it is."""

from collections.abc import Iterator
from itertools import chain

from ..kundoku.kunten import Character
from ..notations import NOTATIONS, READABLE, NotationError, Source, detect, scan, split_lines
from ..notations.detection import file_format, sure_signs
from ..notations.losses import describe_skipped
from .files import Input, report
from .options import require_choice

# The key at the head of an Aozora Bunko file runs from this heading to a rule of hyphens.
_KEY_HEADING = "【テキスト中に現れる記号について】"


class MarkedInput:
    """Reads an input block by block.

    notation (str | None): As given. If None, each line's is detected, and a line with no sure sign
        is in the notation of the lines around it.
    """

    def __init__(self, source: Input, notation: str | None) -> None:
        require_choice("--from", notation, READABLE)
        self.source = source
        self.notation = notation
        self.head = ""
        self._usual = "plain"
        self._in_key = False

    @property
    def is_edition(self) -> bool:
        return self.notation is None or NOTATIONS[self.notation].is_edition

    def scans(self) -> Iterator[list[Source]]:
        """A Source for each line, or one for the whole if its lines cannot be read apart. None is validated."""
        blocks = self.source.blocks()
        head: list[str] = []
        for block in blocks:
            head += block
            if any(map(str.strip, block)) or self.source.is_terminal:
                break
        self.head = "\n".join(head)
        self._settle_notation(self.head)
        if self.notation and not NOTATIONS[self.notation].by_line:
            yield [scan("".join([line + "\n" for line in chain(head, chain.from_iterable(blocks))]), self.notation)]
            return
        first_line = 1
        for block in chain([head], blocks):
            if self.notation is None:
                self._usual = next(iter(sure_signs("\n".join(block))), self._usual)
            yield [self._scan_line(line, number) for number, line in enumerate(block, first_line)]
            first_line += len(block)

    def lines(self, *, partial: bool = False, keep_invalid: bool = False) -> Iterator[Iterator[list[Character]]]:
        """The characters of each line, with its break, in the blocks in which they arrive.

        RAISES (NotationError): On reaching a line whose syntax or marks are invalid.
        """
        for block in self.scans():
            yield chain.from_iterable(self._lines_of(source, partial, keep_invalid) for source in block)

    def _settle_notation(self, head: str) -> None:
        found = file_format(head)
        if self.notation is None:
            self.notation = found
        elif self.notation in ("brackets", "aozora", "honkoku", "unicode"):
            signs = [found] if found else list(sure_signs(head))
            if signs and self.notation not in signs:
                raise ValueError(f"{self.source.name} is in the notation {signs[0]}, not {self.notation}. Drop --from.")

    def _scan_line(self, line: str, number: int) -> Source:
        try:
            notation = self.notation or detect(line, default=self._usual, first_line=number)
        except NotationError as error:
            unread = Source(line, number)
            unread.faults.append(error)
            return unread
        if self.notation is None and notation != self._usual and sure_signs(line):
            self._usual = notation
        scanned = scan(line + "\n", notation, first_line=number)
        self._in_key = line == _KEY_HEADING or (self._in_key and not line.startswith("---"))
        # The key's examples are fragments, whose marks need not be complete.
        return scan(line + "\n", "plain", first_line=number) if self._in_key and scanned.errors() else scanned

    @staticmethod
    def _lines_of(source: Source, partial: bool, keep_invalid: bool) -> Iterator[list[Character]]:
        if source.faults or not keep_invalid:
            source.require_valid(partial=partial)
        if source.skipped:
            report(f"Warning: {describe_skipped(source.skipped)}")
        if source.characters:
            for line in split_lines(source.characters):
                yield [*line.characters] if line.has_break else [*line.characters, Character("\n")]
