"""`python -m spacy kanbun …`. Importing a command's module registers it."""

from . import (  # noqa: F401
    adaptation,
    align,
    batch,
    check,
    convert,
    evaluate,
    fetch,
    historical_training,
    lexicon,
    mine_rules,
    parse,
    read,
    serve,
    training,
    words,
)
