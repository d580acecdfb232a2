"""Paths for libraries written in C++."""

import os


def native_path(path: str | os.PathLike[str]) -> str:
    """Their bindings encode a path as UTF-8, which fails on the escapes that Python gives kanji in the C locale."""
    return os.fsencode(path).decode()
