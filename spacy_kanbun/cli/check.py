"""`spacy kanbun check`."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from . import options
from ._app import kanbun
from .files import INVALID, Input, clean_exit, open_output, report
from .marked_input import MarkedInput


@kanbun.command("check")
@clean_exit()
def check_cli(
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="The files to check; standard input if there are none.", show_default=False),
    ] = None,
    text: options.Text = None,
    notation: options.From = None,
    encoding: options.Encoding = None,
) -> None:
    """List every invalid mark by line and column, with its cause and the likely mend. Exits with 1 if there is any."""
    sources = [Input(file, text, encoding) for file in files] if files else [Input(None, text, encoding)]
    errors = marks = 0
    with open_output(None, *(source.status for source in sources)) as stream:
        for source in sources:
            for scanned in chain.from_iterable(MarkedInput(source, notation).scans()):
                marks += sum([bool(character.kaeriten) for character in scanned.characters])
                for error in scanned.errors():
                    errors += 1
                    message = f"{source.name}:{error.line}:{error.column}: {error.cause}. {error.mend}.\n"
                    stream.write(message.encode(errors="surrogateescape"))
                    stream.flush()
    report(f"{errors:,} {'error' if errors == 1 else 'errors'} among {marks:,} 返り点.")
    if errors:
        raise typer.Exit(INVALID)
