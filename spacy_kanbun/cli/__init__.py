"""`python -m spacy kanbun …`. Importing a command's module registers it."""

from . import align, check, convert, read, serve  # noqa: F401
