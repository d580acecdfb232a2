"""`python -m spacy kanbun …`. Importing a command's module registers it."""

from . import align, check, convert, evaluate, read, serve, words  # noqa: F401
