"""`spacy kanbun add-lexicon`."""

from pathlib import Path
from typing import Annotated

import typer

from ._app import kanbun
from .files import clean_exit, open_output, report


@kanbun.command("add-lexicon")
@clean_exit()
def add_lexicon_cli(
    folder: Annotated[Path | None, typer.Argument(help="Read it from this folder, and download nothing.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write it to this file, for the setting `lexicon`.")
    ] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the added lexicon away.")] = False,
) -> None:
    """Add NINJAL's full 分類語彙表 to the sense tagger. It is for non-commercial use only."""
    from ..historical import lexicon_file

    path = output or lexicon_file.default_path()
    if remove:
        if folder or output:
            raise ValueError("--remove takes no folder and no --output.")
        existed = path.exists()
        path.unlink(missing_ok=True)
        report(f"Removed {path}." if existed else f"There is no lexicon at {path}.")
        return

    from ..historical import wlsp

    lexicon = wlsp.read_folder(folder) if folder else wlsp.download(report)
    path.parent.mkdir(parents=True, exist_ok=True)
    with open_output(path) as stream:
        stream.write(lexicon_file.to_bytes(lexicon, wlsp.LICENCE))
    use = "Name it in the setting `lexicon` of kanbun_senses." if output else "kanbun_senses uses it from now on."
    with open_output(None) as stream:
        stream.write(f"Saved {len(lexicon.codes):,} words in {path}. {use}\n{wlsp.LICENCE}\n".encode(errors="replace"))
