"""`spacy kanbun fetch`."""

from pathlib import Path
from typing import Annotated

import typer

from ._app import kanbun
from .files import clean_exit, report
from .training import PANEL


@kanbun.command("fetch", rich_help_panel=PANEL)
@clean_exit()
def fetch_cli(
    data: Annotated[Path, typer.Argument(help="The data folder to create. If it exists, it is left as it is.")],
    project: Annotated[Path, typer.Option(help="The folder with project.yml.")] = Path(),
    extra: Annotated[bool, typer.Option("--extra", help="Also download the assets marked as extra.")] = False,
) -> None:
    """Download the public corpora and convert them for training. What fails is named and left out."""
    from ..training.corpora.download import INCOMPLETE, Fetcher

    if data.is_dir():
        report(f"{data} already exists, so nothing was fetched.")
    elif data.exists():
        raise ValueError(f"{data} is a file. Name a folder.")
    else:
        Fetcher(project, report).fetch(data, extra)
        report(f"Created {data}." if data.exists() else f"No corpus could be fetched, so {data} was not created.")
    if (data / INCOMPLETE).exists():
        report(f"It is incomplete: {data / INCOMPLETE} says why. To try again, delete {data}.")
