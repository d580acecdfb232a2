"""`python -m spacy kanbun …`. Importing a command's module registers it."""

from . import align, batch, check, convert, evaluate, fetch, historical_training, read, serve, training, words  # noqa: F401
