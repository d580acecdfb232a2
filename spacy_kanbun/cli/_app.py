"""The `spacy kanbun` command group."""

import typer
from spacy.cli import app

kanbun = typer.Typer(name="kanbun", help="Read classical Chinese as Japanese.", no_args_is_help=True)
app.add_typer(kanbun)
