"""All the commands. Importing a command's module registers it."""

from typing import Any

import typer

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
from ._app import kanbun

_EVERYDAY = ("read", "serve", "parse", "convert", "check", "align", "batch", "words")


def commands() -> dict[str, Any]:
    """By name, as the help lists them: those for training come last."""
    found = typer.main.get_group(kanbun).commands
    return {name: found[name] for name in (*_EVERYDAY, *found)}
