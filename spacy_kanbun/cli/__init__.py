"""`python -m spacy kanbun …`."""

from typing import Any

import typer
from spacy.cli import app
from typer.core import TyperGroup


class _LazyGroup(TyperGroup):
    """Imports its commands once it is chosen, so that spaCy's own commands do not wait for them."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        from ._commands import commands

        self.commands = commands()
        return super().parse_args(ctx, args)


app.add_typer(
    typer.Typer(name="kanbun", cls=_LazyGroup, help="Read classical Chinese as Japanese.", no_args_is_help=True)
)
