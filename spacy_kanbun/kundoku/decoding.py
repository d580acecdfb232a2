"""Turning the bytes of a user's file into text."""

import gzip
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# In order of preference: bytes that are valid UTF-8 are UTF-8.
_ENCODINGS = ["utf_8", "utf_16", "cp932"]
# EUC-JP, GBK and Big5 often decode as Shift_JIS too, but mostly to these.
_HALF_WIDTH = re.compile("[｡-ﾟ]")


def encoding_of(data: bytes) -> str | None:
    """The codec for bytes in UTF-8, UTF-16 or Shift_JIS, or None. UTF-8's byte order mark is left in the text."""
    from charset_normalizer import from_bytes

    matches = from_bytes(data, steps=1, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False)
    usable = [
        m.encoding for m in matches if m.encoding != "cp932" or 3 * len(_HALF_WIDTH.findall(str(m))) < len(str(m))
    ]
    return min(usable, key=_ENCODINGS.index, default=None)


def encoding_of_lines(lines: bytes) -> str | None:
    # In UTF-16 a line feed is two bytes, and the lines may have been cut between them.
    return encoding_of(lines[: len(lines) // 2 * 2] if lines.endswith(b"\n") else lines)


def lines_of(path: Path, encoding: str | None = None, errors: str = "strict") -> Iterator[str]:
    """The lines of a file, gzipped or not, without their breaks.

    RAISES (ValueError): If it cannot be decoded.
    """
    open_file: Any = gzip.open if path.suffix.lower() == ".gz" else open
    with open_file(path, "rb") as stream:
        # One line decides, or a stray byte further on could make all of a UTF-8 file pass for Shift_JIS.
        telling = next((line for line in stream if not line.isascii()), b"")
    try:
        with open_file(path, "rt", encoding=encoding or encoding_of_lines(telling) or "utf-8", errors=errors) as lines:
            for line in lines:
                yield line.removeprefix("\ufeff").removesuffix("\n")
    except UnicodeError:
        raise ValueError(f"{path} is not UTF-8, UTF-16 or Shift_JIS throughout. Save it as UTF-8 text.") from None
