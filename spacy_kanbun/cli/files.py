"""Input, output and errors, the same for every command."""

import codecs
import io
import os
import secrets
import shutil
import stat
import sys
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import typer

from ..kundoku.decoding import encoding_of_lines
from ..notations import NotationError

INVALID, FAILED = 1, 2
# The names of files that are still being written.
DRAFTS = ".kanbun-*.tmp"
_CLOSED_PIPE = 141
_BLOCK_SIZE = 3 << 16


def report(message: object) -> None:
    """Say something on standard error, out of the way of the result."""
    print(message, file=sys.stderr)


def progress_bar(source: "Input", output: Path | None) -> AbstractContextManager[Any]:
    """A bar that appears after two seconds, unless the lines themselves are scrolling past."""
    from tqdm import tqdm

    lines_show = output is None and sys.stdout is not None and sys.stdout.isatty()
    shown = sys.stderr is not None and sys.stderr.isatty() and not (lines_show or source.is_terminal)
    return tqdm(total=source.count_lines() if shown else None, unit=" lines", delay=2, leave=False, disable=not shown)


@contextmanager
def clean_exit() -> Iterator[None]:
    """Turn errors and warnings into one line each. Also a decorator."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: report(f"Warning: {message}")
            yield
    except BrokenPipeError:
        # Python would fail again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise typer.Exit(_CLOSED_PIPE) from None
    except (OSError, ValueError, ImportError) as error:
        named = isinstance(error, OSError) and error.filename and error.strerror
        report(f"Error: {error.filename}: {error.strerror}." if named else f"Error: {error}")  # type: ignore[union-attr]
        raise typer.Exit(INVALID if isinstance(error, NotationError) else FAILED) from None


def require_encoding(encoding: str | None) -> None:
    try:
        b"\0".decode(encoding or "utf-8", "ignore")
    except LookupError:
        raise ValueError(f"There is no encoding {encoding!r}. Try utf-8, cp932, euc-jp or big5.") from None


class Input:
    """A file, standard input, or text given as an option.

    path (Path | None): The file; None or "-" is standard input.
    encoding (str | None): Otherwise UTF-8, UTF-16 with a byte order mark, or Shift_JIS.
    """

    def __init__(self, path: Path | None, text: str | None = None, encoding: str | None = None) -> None:
        if path is not None and text is not None:
            raise ValueError("Give either a file or --text, not both.")
        self.path = None if path == Path("-") else path
        self.text = text
        self.encoding = encoding
        self.name = "<text>" if text is not None else str(self.path or "<stdin>")
        require_encoding(encoding)
        if self.path is None and text is None and sys.stdin is None:
            raise ValueError("There is no input. Give a file or --text.")
        self.status = self.path.stat() if self.path else None if text is not None else _status(sys.stdin)

    @property
    def is_terminal(self) -> bool:
        return self.path is None and self.text is None and sys.stdin.isatty()

    def blocks(self) -> Iterator[list[str]]:
        """The lines that have arrived, without their breaks: many at a time from a file, one from a terminal."""
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        unfinished: list[str] = []
        for text in self._decoded():
            *lines, rest = newlines.decode(text, final=not text).split("\n")
            if lines:
                lines[0], unfinished = "".join([*unfinished, lines[0]]), []
                yield [line.removeprefix("\ufeff") for line in lines]
            unfinished.append(rest)
        if last := "".join(unfinished).removeprefix("\ufeff"):
            yield [last]

    def count_lines(self) -> int | None:
        """About how many lines there are, if the input can be read twice."""
        if not (self.path and self.path.is_file()):
            return None
        with self.path.open("rb") as stream:
            return sum(block.count(b"\n") for block in iter(lambda: stream.read(_BLOCK_SIZE), b""))

    def _decoded(self) -> Iterator[str]:
        """The text piece by piece, and last an empty piece."""
        if self.text is not None:
            yield from filter(None, [self.text])
        else:
            with self.path.open("rb") if self.path else nullcontext(sys.stdin.buffer) as stream:
                yield from filter(None, self._decode(stream))
        yield ""

    def _decode(self, stream: Any) -> Iterator[str]:
        block = stream.read1(_BLOCK_SIZE)
        if block and not block.endswith(b"\n"):
            block += stream.readline()
        if not (encoding := self.encoding or encoding_of_lines(block)):
            raise self._undecodable("UTF-8, UTF-16 or Shift_JIS")
        decoder = codecs.getincrementaldecoder(encoding)()
        try:
            while block:
                text = decoder.decode(block)
                if "\0" in text:
                    raise self._undecodable("plain text")
                yield text
                block = stream.read1(_BLOCK_SIZE)
            yield decoder.decode(b"", final=True)
        except UnicodeError:
            raise self._undecodable(f"{codecs.lookup(encoding).name} throughout") from None

    def _undecodable(self, expected: str) -> ValueError:
        return ValueError(f"{self.name} is not {expected}. Save it as UTF-8 text, or name its --encoding.")


def _status(stream: TextIO | BinaryIO) -> os.stat_result | None:
    with suppress(OSError, ValueError):
        return os.fstat(stream.fileno())
    return None


@contextmanager
def open_output(path: Path | None, *inputs: os.stat_result | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that appears only once it is complete.

    inputs (os.stat_result | None): The files being read, none of which may be written to.
    """
    is_standard = path is None or path == Path("-")
    if is_standard and sys.stdout is None:
        raise ValueError("Standard output is closed. Give --output.")
    status = _status(sys.stdout) if is_standard else path.stat() if path and path.exists() else None
    is_file = status is None or stat.S_ISREG(status.st_mode)
    if status and is_file and any(other and os.path.samestat(status, other) for other in inputs):
        raise ValueError("The output would overwrite the input. Choose another file.")
    if path is None or is_standard:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with _replacing(path) if is_file else path.open("wb") as stream:
            yield stream


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    if target.exists() and not os.access(target, os.W_OK):
        raise ValueError(f"{path} is read-only.")
    draft = target.with_name(DRAFTS.replace("*", secrets.token_hex(4)))
    try:
        with draft.open("xb") as stream:
            yield stream
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.filename == str(draft):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):
            draft.unlink()
