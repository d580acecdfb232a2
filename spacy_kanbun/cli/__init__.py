"""`python -m spacy kanbun …`. Importing a command's module registers it."""

from . import align, check, convert, evaluate, fetch, read, serve, training, words  # noqa: F401
