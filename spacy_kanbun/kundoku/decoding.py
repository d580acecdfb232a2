"""Turning the bytes of a user's file into text."""

import re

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
