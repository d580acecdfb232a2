"""Turning the bytes of a user's file into text."""


def decode(data: bytes) -> str:
    """The text of a file saved as UTF-8, Shift_JIS or UTF-16, without its byte order mark.

    RAISES (ValueError): If it is none of these.
    """
    from charset_normalizer import from_bytes

    # The threshold is lifted because rare kanji look like noise to the library.
    best = from_bytes(data, cp_isolation=["utf_8", "cp932", "utf_16"], threshold=1.0).best()
    if best is None:
        raise ValueError("It is not text in UTF-8, Shift_JIS or UTF-16. Save it as UTF-8 text.")
    return str(best)
