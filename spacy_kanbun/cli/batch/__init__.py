"""`spacy kanbun batch`. Importing `command` registers it."""

from . import command  # noqa: F401
